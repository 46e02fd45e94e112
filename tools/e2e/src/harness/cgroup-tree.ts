import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { currentCluster, run, until } from "@kubelet-ts/dev/cluster";
import type { V1Pod } from "@kubernetes/client-node";
import { cgroupFolder, readIfPresent } from "./host.ts";

const TOP = "/sys/fs/cgroup";

/** Files that can be written, and yet hold counts or members and not settings. */
const NOT_SETTINGS =
  /^(tasks|cgroup\.(procs|threads)|cpuacct\.usage)$|failcnt$|max_usage|peak$|\.pressure$|oom_control/;

const subfolders = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [join(folder, entry.name)] : [],
  );

export const usesSlices = (): boolean => currentCluster().cgroupDriver === "systemd";

/** A cgroup's folder in every hierarchy. */
export function foldersOf(path: string): string[] {
  if (currentCluster().cgroups.version === 2) return [cgroupFolder("memory", path)];
  return subfolders(TOP).map((hierarchy) => join(hierarchy, path));
}

function withDescendants(folder: string): string[] {
  return existsSync(folder) ? [folder, ...subfolders(folder).flatMap(withDescendants)] : [];
}

/** Puts names in the place of the pods' UIDs and their containers' IDs. */
function legible(path: string, pods: readonly V1Pod[]): string {
  let text = path;
  for (const { metadata: { name = "", uid = "" } = {}, status } of pods) {
    text = text.replaceAll(uid, `<${name}>`).replaceAll(uid.replaceAll("-", "_"), `<${name}>`);
    for (const each of [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])]) {
      text = text.replace(each.containerID?.slice(-64) ?? "?", `<${each.name}>`);
    }
  }
  return text.replace(/[0-9a-f]{64}/, "<sandbox>");
}

/** Every folder at and below these cgroups, and every setting in them, by path. */
export function readCgroupTree(paths: readonly string[], pods: readonly V1Pod[]): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const folder of paths.flatMap(foldersOf).flatMap(withDescendants)) {
    const name = legible(relative(TOP, folder), pods);
    tree[name] = "a folder";
    for (const file of readdirSync(folder).filter((each) => !NOT_SETTINGS.test(each))) {
      const info = lstatSync(join(folder, file));
      const isSetting = info.isFile() && (info.mode & 0o600) === 0o600;
      if (isSetting) tree[`${name}/${file}`] = readFileSync(join(folder, file), "utf8").trim();
    }
  }
  return tree;
}

const sliceOf = (path: string): string => cgroupFolder("memory", path).split("/").at(-1) ?? "";

export async function makeCgroup(path: string): Promise<void> {
  if (usesSlices()) await run(["systemctl", "start", sliceOf(path)]);
  else for (const folder of foldersOf(path)) mkdirSync(folder);
  if (currentCluster().cgroups.version === 2) return;
  for (const file of ["cpuset.cpus", "cpuset.mems"]) {
    writeFileSync(`${cgroupFolder("cpuset", path)}/${file}`, readFileSync(`${TOP}/cpuset/${file}`));
  }
}

/** Removes folders of the cgroup filesystem. What runs in them goes on in the root cgroup. */
export async function removeFolders(folders: readonly string[]): Promise<void> {
  for (const folder of folders.flatMap(withDescendants).toReversed()) {
    const root = currentCluster().cgroups.version === 2 ? TOP : folder.split("/").slice(0, 5).join("/");
    await until(`${folder} to go`, () => {
      for (const pid of readIfPresent(`${folder}/cgroup.procs`).match(/\d+/g) ?? [])
        writeFileSync(`${root}/cgroup.procs`, pid);
      if (existsSync(folder)) rmdirSync(folder);
      return true;
    });
  }
}

export async function removeCgroup(path: string): Promise<void> {
  if (usesSlices()) {
    await run(["systemctl", "stop", sliceOf(path)]);
    await run(["rm", "-rf", `/run/systemd/system.control/${sliceOf(path)}.d`]);
  }
  await removeFolders(foldersOf(path));
}
