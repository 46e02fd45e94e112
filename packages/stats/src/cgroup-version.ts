import type { Text } from "./kernel-formats.ts";
import type { Details, DiskIo, MemoryUsage } from "./readings.ts";

/** Some of a cgroup's files, and what they tell. Undefined means that the cgroup is not there. */
export interface Reading<Value> {
  readonly files: readonly string[];
  parse(texts: readonly Text[]): Value | undefined;
}

/** How one version of cgroups keeps its figures. */
export interface CgroupVersion {
  /** The folder below the mount point whose hierarchy has the file, or "" for the mount point itself. */
  hierarchyOf(file: string): string;
  /** The files that hold a limit or a weight, and no count. */
  readonly settingFiles: ReadonlySet<string>;
  readonly cpuNs: Reading<bigint>;
  readonly memory: Reading<MemoryUsage>;
  readonly details: Reading<Details>;
  /** The bytes alone of what `details` has, from one file. */
  readonly ioBytes: Reading<DiskIo[]>;
}

export function workingSet(usageBytes: number, inactiveFileBytes = 0): number {
  return Math.max(0, usageBytes - inactiveFileBytes);
}
