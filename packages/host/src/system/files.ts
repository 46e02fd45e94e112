import { randomUUID } from "node:crypto";
import { constants, watch } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf } from "@kubelet-ts/base";
import { decodeText, DEFAULT_MAX_FILE_BYTES, tooLarge } from "../bytes.ts";
import { errnoError } from "../errno.ts";
import type { Files, OpenFile, ReadOptions } from "../host.ts";
import { diskUsage } from "./disk-usage.ts";
import { ignoring, infoOf, kindOf } from "./file-info.ts";
import { readKernelFiles, readKernelLinks } from "./kernel-files.ts";
import { systemMachine } from "./machine.ts";
import { makeDirBeneath, withPinnedBeneath } from "./pinned.ts";
import { removeEntry, removeTree, setTreeAccess } from "./trees.ts";

const { O_CREAT, O_DIRECTORY, O_EXCL, O_NOCTTY, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY } = constants;
/** Kernel files give their size as zero, and hand over about a page at a time. */
const MIN_READ_BYTES = 4096;

const notRegular = (kind: string, path: string): Error =>
  errnoError(kind === "directory" ? "EISDIR" : "EINVAL", "read", path);

async function openRegular(path: string): Promise<{ handle: fs.FileHandle; size: number }> {
  // Without O_NONBLOCK, opening a pipe would hold one of Node's four I/O threads until someone wrote to it.
  const handle = await fs.open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw notRegular(kindOf(stats), path);
    return { handle, size: stats.size };
  } catch (error) {
    await handle.close();
    throw error;
  }
}

async function readChunk(handle: fs.FileHandle, position: number | null, length: number): Promise<Uint8Array> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function read(path: string, { maxBytes = DEFAULT_MAX_FILE_BYTES }: ReadOptions = {}): Promise<Uint8Array> {
  const { handle, size } = await openRegular(path);
  try {
    const chunks: Uint8Array[] = [];
    // Files in /sys give a page as their size, whatever they hold.
    for (let length = 0; length <= maxBytes && size <= Math.max(maxBytes, systemMachine.pageSize);) {
      const chunk = await readChunk(handle, null, Math.max(size - length, MIN_READ_BYTES));
      if (chunk.length === 0) return Buffer.concat(chunks);
      chunks.push(chunk);
      length += chunk.length;
    }
    throw tooLarge(path, maxBytes);
  } finally {
    await handle.close();
  }
}

async function open(path: string): Promise<OpenFile> {
  const { handle } = await openRegular(path);
  return {
    read: (position, length) => readChunk(handle, position, length),
    stat: async () => infoOf(await handle.stat()),
    close: () => handle.close(),
  };
}

async function withFile(
  path: string,
  flags: number,
  mode: number | undefined,
  use: (handle: fs.FileHandle) => Promise<void>,
): Promise<void> {
  const handle = await fs.open(path, flags | O_NONBLOCK | O_NOCTTY, mode ?? 0o644);
  try {
    if (mode !== undefined) await handle.chmod(mode);
    await use(handle);
  } catch (error) {
    // Node names no path in the error of a call on a descriptor.
    if (error instanceof Error && "syscall" in error && !("path" in error)) error.message += ` '${path}'`;
    throw error;
  } finally {
    await handle.close();
  }
}

async function writeAtomic(path: string, data: string | Uint8Array, mode: number): Promise<void> {
  const draft = `${dirname(path)}/.${randomUUID()}.tmp`;
  try {
    await withFile(draft, O_WRONLY | O_CREAT | O_EXCL, mode, async (handle) => {
      await handle.writeFile(data);
      await handle.sync();
    });
    await fs.rename(draft, path);
  } catch (error) {
    await fs.unlink(draft).catch(() => {});
    throw error;
  }
  await withFile(dirname(path), O_RDONLY | O_DIRECTORY, undefined, (folder) => folder.sync());
}

async function makeDir(path: string, mode: number, isParentMade = false): Promise<void> {
  try {
    await fs.mkdir(path, mode);
  } catch (error) {
    if (codeOf(error) === "EEXIST" && (await fs.stat(path)).isDirectory()) return;
    if (codeOf(error) !== "ENOENT" || isParentMade) throw error;
    await makeDir(dirname(path), mode);
    return makeDir(path, mode, true);
  }
  await fs.chmod(path, mode);
}

export const systemFiles: Files = {
  read,
  open,
  diskUsage,
  readKernelFiles,
  readKernelLinks,
  readText: async (path, options) => decodeText(await read(path, options)),
  openBeneath: (root, relativePath) =>
    withPinnedBeneath(root, relativePath, ({ path, info }) => {
      if (info.kind !== "file") throw notRegular(info.kind, `${root}/${relativePath}`);
      return open(path);
    }),
  write: (path, data, { mode, durable } = {}) =>
    withFile(path, O_WRONLY | O_CREAT | O_TRUNC, mode, async (handle) => {
      await fs.writeFile(handle, data);
      if (durable) await handle.sync();
    }),
  touch: async (path, { mode = 0o644 } = {}) =>
    (await fs.open(path, O_RDONLY | O_CREAT | O_NONBLOCK | O_NOCTTY, mode)).close(),
  writeAtomic: (path, data, { mode = 0o600 } = {}) => writeAtomic(path, data, mode),
  makeDir: (path, { mode = 0o755 } = {}) => makeDir(path, mode),
  makeDirBeneath: (root, relativePath, { mode = 0o755 } = {}) => makeDirBeneath(root, relativePath, mode),
  async list(path) {
    const entries = await fs.readdir(path, { withFileTypes: true });
    return entries
      .map((entry) => ({ name: entry.name, kind: kindOf(entry) }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  },
  stat: (path) => fs.stat(path).then(infoOf, ignoring("ENOENT", "ENOTDIR")),
  lstat: (path) => fs.lstat(path).then(infoOf, ignoring("ENOENT", "ENOTDIR")),
  symlink: (target, path) => fs.symlink(target, path),
  readLink: (path) => fs.readlink(path),
  realPath: (path) => fs.realpath(path),
  rename: fs.rename,
  chmod: fs.chmod,
  chown: fs.lchown,
  setTreeAccess,
  remove: removeEntry,
  // With a slash at its end, a path would lead through a symlink.
  removeTree: (path) => removeTree(path.replace(/(?<=.)\/+$/, "")),
  watch(path, onChange) {
    const watcher = watch(path, (_, name) => onChange(name ?? undefined));
    watcher.on("error", () => onChange());
    return () => watcher.close();
  },
  async filesystem(path) {
    const { bsize, blocks, bfree, bavail, files, ffree } = await fs.statfs(path);
    return {
      capacityBytes: blocks * bsize,
      freeBytes: bfree * bsize,
      availableBytes: bavail * bsize,
      inodes: files,
      freeInodes: ffree,
    };
  },
};
