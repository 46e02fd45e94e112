import { posix } from "node:path";
import { codeOf } from "@kubelet-ts/base";
import type { DirectoryEntry, Files, Foreign, Host } from "@kubelet-ts/host";
import type { Layout } from "@kubelet-ts/kube-model";

/** The machine, for code that works beside mounts. `files` must never be given a path at or below a volume's mount. */
export interface Disk extends Pick<Host, "files" | "mounts" | "processes"> {
  readonly foreign: Foreign;
  readonly layout: Layout;
}

export async function listIfPresent(files: Files, folder: string): Promise<DirectoryEntry[]> {
  try {
    return await files.list(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw error;
  }
}

export async function foldersIn(files: Files, folder: string): Promise<string[]> {
  return (await listIfPresent(files, folder)).filter(({ kind }) => kind === "directory").map(({ name }) => name);
}

/** Makes a folder to mount on, without a look at one that is there: it may be a dead mount. Gives its real path. */
export async function makeMountPoint(files: Files, path: string): Promise<string> {
  const { dir, base } = posix.parse(path);
  if (!(await foldersIn(files, dir)).includes(base)) await files.makeDir(path, { mode: 0o750 });
  return `${await files.realPath(dir)}/${base}`;
}

/** Who has a volume mounted, going by the mount table. `path` is the real path at which this pod would have it. */
export async function usersOf({ mounts }: Disk, path: string): Promise<{ thisPod: boolean; another: boolean }> {
  const suffix = `/${path.split("/").slice(-3).join("/")}`;
  const targets = (await mounts.list()).map(({ target }) => target).filter((target) => target.endsWith(suffix));
  const podOf = (target: string): string | undefined => target.split("/").at(-4);
  return { thisPod: targets.includes(path), another: targets.some((target) => podOf(target) !== podOf(path)) };
}

export async function unmountIfMounted(foreign: Foreign, target: string, signal: AbortSignal): Promise<void> {
  try {
    await foreign.unmount(target, signal);
  } catch (error) {
    if (codeOf(error) !== "EINVAL" && codeOf(error) !== "ENOENT") throw error;
  }
}

/** Gives whether the folder is gone. It tries before it looks inside, and so fails at a mount point without entering. */
export async function removeEmptyFolders(files: Files, path: string): Promise<boolean> {
  try {
    await files.remove(path);
    return true;
  } catch (error) {
    if (codeOf(error) !== "ENOTEMPTY") throw error;
  }
  let isEmpty = true;
  for (const { name, kind } of await files.list(path)) {
    if (kind !== "directory" || !(await removeEmptyFolders(files, `${path}/${name}`))) isEmpty = false;
  }
  if (isEmpty) await files.remove(path);
  return isEmpty;
}
