import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { codeOf, Failure } from "../failure.ts";
import { sendSignal } from "../processes.ts";

export const cgroupRoot = "/sys/fs/cgroup";

export interface Hierarchy {
  /** Its mount point's name, such as `cpu,cpuacct`. */
  readonly name: string;
  /** As /proc/self/cgroup lists them; none for the v2 hierarchy beside v1 ones. */
  readonly controllers: readonly string[];
  /** The cluster's cgroup, as the host sees it. */
  readonly folder: string;
}

export type ClusterCgroups =
  | { readonly version: 1; readonly hierarchies: readonly Hierarchy[] }
  | { readonly version: 2; readonly folder: string };

/** In v2 a cgroup holds processes or controls children, never both. The cluster's own processes live in this child. */
const daemonsLeaf = "daemons";

/**
 * Chooses the cluster's cgroups from /proc/self/cgroup and /proc/self/mountinfo. In v1 they nest under the caller's,
 * whose limits then hold. In v2 the caller's cannot have controlled children, so the cluster's goes at the top.
 */
export function planCgroups(name: string, ownCgroups: string, mountInfo: string): ClusterCgroups {
  const mounts = mountInfo.split("\n").map((line) => {
    const [before = "", after = ""] = line.split(" - ");
    const [, , , root = "", point = ""] = before.split(" ");
    const [type, , options = ""] = after.split(" ");
    return { root, point, type, options: options.split(",") };
  });
  if (mounts.findLast(({ point }) => point === cgroupRoot)?.type === "cgroup2") {
    return { version: 2, folder: join(cgroupRoot, name) };
  }
  const hierarchies = [...ownCgroups.matchAll(/^\d+:([^:\n]*):(.*)$/gm)].flatMap(([, list = "", path = ""]) => {
    const controllers = list ? list.split(",") : [];
    const mount = mounts.findLast(
      ({ point, type, options }) =>
        dirname(point) === cgroupRoot &&
        type === (list ? "cgroup" : "cgroup2") &&
        controllers.every((controller) => options.includes(controller)),
    );
    if (!mount) return [];
    return { name: basename(mount.point), controllers, folder: join(mount.point, relative(mount.root, path), name) };
  });
  if (hierarchies.length === 0) throw new Failure(`no cgroup hierarchy is mounted at ${cgroupRoot}`);
  return { version: 1, hierarchies };
}

export function topFolders(cgroups: ClusterCgroups): string[] {
  return cgroups.version === 2 ? [cgroups.folder] : cgroups.hierarchies.map(({ folder }) => folder);
}

/** Where a process goes when it enters a running cluster. */
export function memberFolders(cgroups: ClusterCgroups): string[] {
  return cgroups.version === 2 ? [join(cgroups.folder, daemonsLeaf)] : topFolders(cgroups);
}

function words(path: string): string[] {
  return readFileSync(path, "utf8").split(/\s+/).filter(Boolean);
}

function enableForChildren(folder: string, controllers: readonly string[]): void {
  const path = join(folder, "cgroup.subtree_control");
  const enabled = words(path);
  const missing = controllers.filter((controller) => !enabled.includes(controller));
  try {
    if (missing.length > 0) writeFileSync(path, missing.map((controller) => `+${controller}`).join(" "));
  } catch (cause) {
    throw new Failure(`cannot enable ${missing.join(", ")} in ${path}: ${codeOf(cause)}`, { cause });
  }
}

export function createCgroups(cgroups: ClusterCgroups): void {
  if (cgroups.version === 2) {
    const parent = dirname(cgroups.folder);
    const needed = ["cpu", "cpuset", "memory", "pids", "hugetlb", "io"];
    const offered = words(join(parent, "cgroup.controllers"));
    enableForChildren(
      parent,
      needed.filter((controller) => offered.includes(controller)),
    );
    mkdirSync(join(cgroups.folder, daemonsLeaf), { recursive: true });
    return;
  }
  for (const { folder, controllers } of cgroups.hierarchies) {
    mkdirSync(folder, { recursive: true });
    if (!controllers.includes("cpuset")) continue;
    // A new cpuset is empty, and accepts no process.
    for (const file of ["cpuset.cpus", "cpuset.mems"]) {
      writeFileSync(join(folder, file), readFileSync(join(dirname(folder), file)));
    }
  }
}

/** Once the cgroup namespace is rooted at the cluster's cgroup, empties that cgroup so it can control children. */
export function delegateCgroups(cgroups: ClusterCgroups): void {
  if (cgroups.version === 1) return;
  const { folder } = cgroups;
  for (let pids = membersOf(folder); pids.length > 0; pids = membersOf(folder)) {
    for (const pid of pids) writeFileSync(join(folder, daemonsLeaf, "cgroup.procs"), String(pid));
  }
  enableForChildren(folder, words(join(folder, "cgroup.controllers")));
}

export function membersOf(folder: string): number[] {
  // 0 stands for a process of an outer PID namespace; to kill(2) it would mean our own group.
  return words(join(folder, "cgroup.procs")).map(Number).filter(Boolean);
}

/** Kills and removes what it can, children first. Something is left while the killed are still exiting. */
function sweep(folder: string): void {
  try {
    for (const pid of membersOf(folder)) sendSignal(pid, "SIGKILL");
    // In v1 a frozen process does not die until it is thawed.
    if (existsSync(join(folder, "freezer.state"))) writeFileSync(join(folder, "freezer.state"), "THAWED");
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) sweep(join(folder, entry.name));
    }
    rmdirSync(folder);
  } catch (error) {
    if (!["EBUSY", "ENOENT", "ENODEV"].includes(codeOf(error) ?? "")) throw error;
  }
}

/** Ends every process in the cluster's cgroups and removes them. It blocks, so that nothing starts meanwhile. */
export function destroyCgroups(cgroups: ClusterCgroups): void {
  const deadlineMs = performance.now() + 120_000;
  for (;;) {
    for (const folder of topFolders(cgroups)) sweep(folder);
    const left = topFolders(cgroups).filter((folder) => existsSync(folder));
    if (left.length === 0) return;
    if (performance.now() > deadlineMs) throw new Failure(`a process in ${left[0]} does not end; try ./dev down again`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  }
}
