// What is known of one cgroup. A figure that the kernel or the runtime does not give is undefined, never zero.

export interface Stall {
  /** In microseconds. */
  readonly total: number;
  readonly avg10: number;
  readonly avg60: number;
  readonly avg300: number;
}

/** For how long some of the tasks, or all of them at once, waited for a resource. */
export interface Pressure {
  readonly full: Stall;
  readonly some: Stall;
}

export interface MemoryUsage {
  readonly usageBytes?: number;
  /** The usage without the page cache that the kernel would reclaim first. */
  readonly workingSetBytes: number;
  readonly limitBytes?: number;
  readonly rssBytes?: number;
  readonly cacheBytes?: number;
  readonly mappedBytes?: number;
  readonly activeFileBytes?: number;
  readonly inactiveFileBytes?: number;
  /** With those of the cgroups below. */
  readonly pageFaults?: number;
  readonly majorPageFaults?: number;
  /** Only v1 counts these apart. */
  readonly ownPageFaults?: number;
  readonly ownMajorPageFaults?: number;
  readonly swapBytes?: number;
  /** Of swap alone. */
  readonly swapLimitBytes?: number;
  /** As the cgroup states it, which in v1 is for memory and swap together. */
  readonly statedSwapLimitBytes?: number;
}

export interface Usage {
  readonly cpuNs?: bigint;
  readonly memory?: MemoryUsage;
}

export interface Pressures {
  readonly cpu?: Pressure;
  readonly memory?: Pressure;
  readonly io?: Pressure;
}

export interface DiskIo {
  /** Such as `8:0`. */
  readonly device: string;
  /** By v1's name of the operation, such as `Read`. */
  readonly bytes: Readonly<Record<string, number>>;
  readonly reads?: number;
  readonly writes?: number;
}

/** What only `/metrics/cadvisor` shows. */
export interface Details {
  readonly userSeconds?: number;
  readonly systemSeconds?: number;
  readonly shares?: number;
  readonly periodMicros?: number;
  readonly quotaMicros?: number;
  readonly periods?: number;
  readonly throttledPeriods?: number;
  readonly throttledSeconds?: number;
  readonly memoryLimitHits?: number;
  readonly peakMemoryBytes?: number;
  readonly kernelMemoryBytes?: number;
  readonly reservedMemoryBytes?: number;
  readonly oomKills?: number;
  readonly threads?: number;
  readonly maxThreads?: number;
  readonly io: readonly DiskIo[];
}

export interface InterfaceUsage {
  readonly name: string;
  readonly rxBytes?: number;
  readonly rxPackets?: number;
  readonly rxErrors?: number;
  readonly rxDropped?: number;
  readonly txBytes?: number;
  readonly txPackets?: number;
  readonly txErrors?: number;
  readonly txDropped?: number;
}

export interface Timed<Value> {
  readonly value: Value;
  /** When it was read, in milliseconds since the epoch. */
  readonly atMs: number;
}
