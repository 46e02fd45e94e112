/** A cgroup's place in the tree, such as `["kubepods", "burstable"]`. Each driver spells it in its own way. */
export type CgroupName = readonly string[];

/** The limits of one cgroup. One that is left out is lifted. */
export interface CgroupLimits {
  readonly cpuShares: bigint;
  readonly cpuQuota?: { readonly quotaMicros: bigint; readonly periodMicros: bigint };
  readonly memoryBytes?: bigint;
  readonly pids?: bigint;
  /** Bytes by page size in bytes. A size that is left out stays as it is. */
  readonly hugePageBytes?: ReadonlyMap<bigint, bigint>;
}

export interface CgroupSupport {
  readonly version: 1 | 2;
  readonly controllers: ReadonlySet<string>;
}

/** How cgroups are made and changed: through their filesystem, or through a service manager. */
export interface CgroupDriver {
  /** The name as the container runtime expects it. */
  nameForRuntime(name: CgroupName): string;
  support(): Promise<CgroupSupport>;
  /** Makes the cgroup, whose parent exists, unless it is there. Limits of a controller that is missing are skipped. */
  apply(name: CgroupName, limits: CgroupLimits): Promise<void>;
  /** The CPU and memory limits in force, or undefined if there is no such cgroup. */
  read(name: CgroupName): Promise<CgroupLimits | undefined>;
  /** The memory charged to the cgroup and those below it, which is none if there is no such cgroup. */
  memoryInUse(name: CgroupName): Promise<bigint>;
  children(name: CgroupName): Promise<string[]>;
  /** The processes in the cgroup and below it. */
  processes(name: CgroupName): Promise<number[]>;
  /** Removes the cgroup and those below it, and gives false if processes keep it alive. An absent one is fine. */
  destroy(name: CgroupName): Promise<boolean>;
}
