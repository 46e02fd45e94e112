import type { PathLike } from "node:fs";
import { chmod, chown, rmdir, unlink } from "node:fs/promises";
import { codeOf } from "@kubelet-ts/base";
import { errnoError } from "../errno.ts";
import type { Access, FileInfo } from "../host.ts";
import { ignoring } from "./file-info.ts";
import { withPinned, type Pinned } from "./pinned.ts";
import { walkTree } from "./walk.ts";

export async function removeEntry(path: PathLike): Promise<void> {
  try {
    await unlink(path);
  } catch (error) {
    // A folder gives EISDIR, or first EPERM or EACCES where only `rmdir` is allowed.
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return;
    await rmdir(path).catch((second: unknown) => {
      if (codeOf(second) !== "ENOENT") throw codeOf(second) === "ENOTDIR" ? error : second;
    });
  }
}

/** False for a folder that is not empty. */
async function tryToRemove(path: PathLike): Promise<boolean> {
  try {
    await removeEntry(path);
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOTEMPTY") return false;
    throw errnoError(codeOf(error) ?? "EIO", "remove", String(path));
  }
}

/**
 * The kernel refuses to remove a mount point before it looks at the content, and without a word to the mounted
 * filesystem, which may be dead. So only a folder that was refused as not empty is entered. The walk catches a mount
 * that arrives between the two steps.
 */
export async function removeTree(path: string): Promise<void> {
  if (await tryToRemove(path)) return;
  await walkTree(path, { visit: async (entry) => !(await tryToRemove(entry)), leave: removeEntry }).catch(
    ignoring("ENOENT"),
  );
  await removeEntry(path);
}

export async function setTreeAccess(path: string, decide: (info: FileInfo) => Access): Promise<void> {
  async function apply({ info, path: pinnedPath }: Pinned): Promise<void> {
    if (info.kind === "symlink") return;
    const { uid = info.uid, gid = info.gid, mode = info.mode } = decide(info);
    const isOwnerNew = uid !== info.uid || gid !== info.gid;
    if (isOwnerNew) await chown(pinnedPath, uid, gid);
    // A new owner clears the setuid and setgid bits.
    if (isOwnerNew || mode !== info.mode) await chmod(pinnedPath, mode);
  }

  await walkTree(path, {
    entersMounts: true,
    visit: (entry) =>
      withPinned(entry, async (file) => {
        if (file.info.kind !== "directory") await apply(file);
        return file.info.kind === "directory";
      }),
    leave: (entry) => withPinned(entry, apply),
  });
  await withPinned(path, apply);
}
