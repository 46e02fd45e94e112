import type { Stats } from "node:fs";
import { lstat } from "node:fs/promises";
import type { DiskUsage, DiskUsageOptions } from "../host.ts";
import { walkTree } from "./walk.ts";

const BLOCK_BYTES = 512;

export async function diskUsage(root: string, { contentOnly, signal }: DiskUsageOptions = {}): Promise<DiskUsage> {
  const usage = { bytes: 0, inodes: 0 };
  const linked = new Set<number>();
  const top = await lstat(root);
  // A folder can be on another device than its parent with no mount between, as a btrfs subvolume is.
  let device = top.dev;

  function count(stats: Stats): void {
    if (stats.nlink > 1 && !stats.isDirectory()) {
      if (linked.has(stats.ino)) return;
      linked.add(stats.ino);
    }
    usage.bytes += stats.blocks * BLOCK_BYTES;
    usage.inodes += 1;
  }

  if (!contentOnly || !top.isDirectory()) count(top);
  if (!top.isDirectory()) return usage;
  await walkTree(root, {
    parallel: true,
    enter({ stats }) {
      device = stats.dev;
      count(stats);
    },
    async visit(entry) {
      signal?.throwIfAborted();
      const stats = await lstat(entry);
      // A file on another device than its folder is mounted there.
      if (!stats.isDirectory() && stats.dev === device) count(stats);
      return stats.isDirectory();
    },
  });
  return usage;
}
