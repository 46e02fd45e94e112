import { readFileSync, type PathLike } from "node:fs";
import { chmod, chown, readdir, rmdir, unlink } from "node:fs/promises";
import { codeOf } from "@kubelet-ts/base";
import { errnoError } from "../errno.ts";
import type { Access, FileInfo } from "../host.ts";
import { ignoring } from "./file-info.ts";
import { withPinned, type Pinned } from "./pinned.ts";

// These walk trees that a container can change meanwhile. Each step goes through its pinned parent, so a swapped
// symlink leads nowhere, and a tree may be deeper than the longest path. Names stay bytes: they need not be UTF-8.

async function entriesOf(folder: Pinned): Promise<{ name: Buffer; path: Buffer }[]> {
  const prefix = Buffer.from(`${folder.path}/`);
  return (await readdir(folder.path, "buffer")).map((name) => ({ name, path: Buffer.concat([prefix, name]) }));
}

/** Unlike the device number, this tells a bind mount from the filesystem around it. The kernel answers from memory. */
export function mountIdOf({ descriptor }: Pinned): string | undefined {
  return /^mnt_id:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, "latin1"))?.[1];
}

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

/**
 * The kernel refuses to remove a mount point before it looks at the content, and without a word to the mounted
 * filesystem, which may be dead. So only a folder that was refused as not empty is entered. The mount id catches a mount
 * that arrives between the two steps.
 */
export async function removeTree(path: PathLike, shownPath = String(path), mountId?: string): Promise<void> {
  try {
    return await removeEntry(path);
  } catch (error) {
    const code = codeOf(error) ?? "EIO";
    if (code !== "ENOTEMPTY") throw errnoError(code, "remove", shownPath);
  }
  await withPinned(path, async (folder) => {
    if (folder.info.kind !== "directory") return;
    const ownMountId = mountIdOf(folder);
    if (mountId !== undefined && ownMountId !== mountId) throw errnoError("EBUSY", "remove", shownPath);
    for (const entry of await entriesOf(folder)) {
      await removeTree(entry.path, `${shownPath}/${entry.name.toString()}`, ownMountId);
    }
  }).catch(ignoring("ENOENT"));
  await removeEntry(path);
}

export function setTreeAccess(path: PathLike, decide: (info: FileInfo) => Access): Promise<void> {
  return withPinned(path, async (file) => {
    const { info } = file;
    if (info.kind === "symlink") return;
    for (const entry of info.kind === "directory" ? await entriesOf(file) : []) {
      await setTreeAccess(entry.path, decide).catch(ignoring("ENOENT"));
    }
    const { uid = info.uid, gid = info.gid, mode = info.mode } = decide(info);
    const isOwnerNew = uid !== info.uid || gid !== info.gid;
    if (isOwnerNew) await chown(file.path, uid, gid);
    // A new owner clears the setuid and setgid bits.
    if (isOwnerNew || mode !== info.mode) await chmod(file.path, mode);
  });
}
