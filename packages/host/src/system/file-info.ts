import type { Dirent, Stats } from "node:fs";
import { codeOf } from "@kubelet-ts/base";
import type { FileInfo, FileKind } from "../host.ts";

export function kindOf(entry: Stats | Dirent): FileKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "directory";
  if (entry.isSymbolicLink()) return "symlink";
  if (entry.isSocket()) return "socket";
  if (entry.isCharacterDevice()) return "charDevice";
  return entry.isBlockDevice() ? "blockDevice" : "fifo";
}

export function infoOf(stats: Stats): FileInfo {
  const { size, mode, uid, gid, mtimeMs, ino, dev } = stats;
  return { kind: kindOf(stats), size, mode: mode & 0o7777, uid, gid, mtimeMs, inode: ino, device: dev };
}

/** For `catch`: gives undefined in place of these errors. */
export function ignoring(...codes: readonly string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(codeOf(error) ?? "")) throw error;
  };
}
