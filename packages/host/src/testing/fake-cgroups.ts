import type { FileTree, Inode } from "./file-tree.ts";

const V1_FILES: Readonly<Record<string, string>> = {
  "cpu.shares": "1024",
  "cpu.cfs_quota_us": "-1",
  "cpu.cfs_period_us": "100000",
  "cpuacct.usage": "0",
  "cpuset.cpus": "",
  "cpuset.mems": "",
  "memory.limit_in_bytes": "9223372036854771712",
  "memory.usage_in_bytes": "0",
  "pids.max": "max",
  "pids.current": "0",
  "hugetlb.2MB.limit_in_bytes": "9223372036854771712",
};

const V2_FILES: Readonly<Record<string, string>> = {
  "cpu.weight": "100",
  "cpu.max": "max 100000",
  "cpuset.cpus": "",
  "cpuset.mems": "",
  "memory.max": "max",
  "memory.high": "max",
  "memory.min": "0",
  "memory.swap.max": "max",
  "memory.current": "0",
  "pids.max": "max",
  "pids.current": "0",
  "hugetlb.2MB.max": "max",
};

export const V1_HIERARCHIES: readonly string[] = ["cpu,cpuacct", "cpuset", "memory", "pids", "hugetlb"];
const V2_CONTROLLERS = "cpuset cpu io memory hugetlb pids";

function words(folder: Inode, name: string): string[] {
  return folder.children.get(name)?.data.toString().match(/\S+/g) ?? [];
}

function setFile(tree: FileTree, folder: Inode, name: string, text: string): void {
  const file = folder.children.get(name) ?? tree.newInode("file", 0o644, folder);
  file.data = Buffer.from(text && `${text}\n`);
  folder.children.set(name, file);
}

/** Gives a folder the control files that it lacks. In v2 those depend on what its parent hands down. */
export function fillCgroup(tree: FileTree, folder: Inode, hierarchy: string, parent?: Inode): void {
  folder.cgroup = hierarchy;
  const isUnified = hierarchy === "unified";
  const offered = parent ? words(parent, "cgroup.subtree_control") : V2_CONTROLLERS.split(" ");
  const controllers = ["cgroup", ...(isUnified ? offered : hierarchy.split(","))];
  const files = isUnified ? { ...V2_FILES, "cgroup.subtree_control": parent ? "" : V2_CONTROLLERS } : V1_FILES;
  for (const [name, text] of Object.entries({ ...files, "cgroup.procs": "" })) {
    const isOffered = controllers.some((controller) => name.startsWith(`${controller}.`));
    if (isOffered && !folder.children.has(name)) setFile(tree, folder, name, text);
  }
  if (isUnified) setFile(tree, folder, "cgroup.controllers", offered.join(" "));
}

/** Applies a write such as `+cpu -io` to `cgroup.subtree_control`. False if it names a controller that is not on offer. */
export function handDownControllers(tree: FileTree, folder: Inode, changes: string): boolean {
  const enabled = new Set(words(folder, "cgroup.subtree_control"));
  for (const change of changes.match(/\S+/g) ?? []) {
    if (!words(folder, "cgroup.controllers").includes(change.slice(1))) return false;
    enabled[change.startsWith("+") ? "add" : "delete"](change.slice(1));
  }
  setFile(tree, folder, "cgroup.subtree_control", [...enabled].join(" "));
  for (const child of folder.children.values()) if (child.cgroup) fillCgroup(tree, child, "unified", folder);
  return true;
}

export function isCgroupInUse(folder: Inode): boolean {
  return words(folder, "cgroup.procs").length > 0 || [...folder.children.values()].some((child) => child.cgroup);
}

export function leaveCgroups(tree: FileTree, folder: Inode, pid: number): void {
  if (!folder.cgroup) return;
  const others = words(folder, "cgroup.procs").filter((other) => other !== String(pid));
  setFile(tree, folder, "cgroup.procs", others.join("\n"));
  for (const child of folder.children.values()) leaveCgroups(tree, child, pid);
}
