import type { PathLike, Stats } from "node:fs";
import { lstat, opendir } from "node:fs/promises";
import { errnoError } from "../errno.ts";
import type { DiskUsage, DiskUsageOptions } from "../host.ts";
import { ignoring } from "./file-info.ts";
import { withPinned } from "./pinned.ts";
import { mountIdOf } from "./trees.ts";

const BLOCK_BYTES = 512;
/** Each level holds two descriptors. No path that the kernel accepts has more levels. */
const MAX_DEPTH = 2048;

export async function diskUsage(root: string, { contentOnly, signal }: DiskUsageOptions = {}): Promise<DiskUsage> {
  const usage = { bytes: 0, inodes: 0 };
  const linked = new Set<number>();
  const top = await lstat(root);
  let rootMountId: string | undefined;

  function count(stats: Stats): void {
    if (stats.nlink > 1 && !stats.isDirectory()) {
      if (linked.has(stats.ino)) return;
      linked.add(stats.ino);
    }
    usage.bytes += stats.blocks * BLOCK_BYTES;
    usage.inodes += 1;
  }

  /** `device` is the parent's: a file on another one is mounted there. */
  async function visit(path: PathLike, device: number, depth: number): Promise<void> {
    const stats = await lstat(path);
    if (stats.isDirectory()) await enter(path, stats, depth);
    else if (stats.dev === device) count(stats);
  }

  function enter(path: PathLike, stats: Stats, depth: number): Promise<void> {
    if (depth > MAX_DEPTH) throw errnoError("ELOOP", "measure", root);
    return withPinned(path, async (folder) => {
      const mountId = mountIdOf(folder);
      rootMountId ??= mountId;
      if (folder.info.kind !== "directory" || mountId !== rootMountId) return;
      if (depth > 0 || !contentOnly) count(stats);
      // Latin-1 keeps the bytes of a name that is not UTF-8.
      for await (const { name } of await opendir(folder.path, { encoding: "latin1" })) {
        signal?.throwIfAborted();
        await visit(Buffer.from(`${folder.path}/${name}`, "latin1"), stats.dev, depth + 1).catch(ignoring("ENOENT"));
      }
    });
  }

  if (top.isDirectory()) await enter(root, top, 0);
  else count(top);
  return usage;
}
