/** A cgroup's place in the tree, such as `["kubepods", "burstable"]`. Each driver spells it in its own way. */
export type CgroupName = readonly string[];

export interface CpuQuota {
  readonly quotaMicros: bigint;
  readonly periodMicros: bigint;
}

/** The limits of one cgroup. `null` lifts one, and one that is left out stays as it is. */
export interface CgroupLimits {
  readonly cpuShares?: bigint;
  readonly cpuQuota?: CpuQuota | null;
  readonly memoryBytes?: bigint | null;
  /** What the kernel never reclaims. Only v2 can promise that. */
  readonly protectedBytes?: bigint;
  readonly pids?: bigint | null;
  /** Bytes by page size in bytes. */
  readonly hugePageBytes?: ReadonlyMap<bigint, bigint>;
}

/** How cgroups are made and changed: through their filesystem, or through a service manager. */
export interface CgroupDriver {
  /** The path from the top of the hierarchy, which is also what the container runtime expects. */
  pathOf(name: CgroupName): string;
  nameOf(path: string): CgroupName;
  /** Makes the cgroup and those above it, unless they are there. Limits of a missing controller are skipped. */
  create(name: CgroupName, limits: CgroupLimits): Promise<void>;
  /** For a cgroup that is there, whoever made it. */
  update(name: CgroupName, limits: CgroupLimits): Promise<void>;
  /** Undefined if there is no such cgroup. One that was removed and made again has another. */
  identity(name: CgroupName): Promise<number | undefined>;
  /** The CPU and memory limits in force, or undefined if there is no such cgroup. */
  read(name: CgroupName): Promise<CgroupLimits | undefined>;
  /** A text that changes when someone changes one of these limits. */
  fingerprint(name: CgroupName, limits: CgroupLimits): Promise<string>;
  /** The memory charged to the cgroup and those below it, which is none if there is no such cgroup. */
  memoryInUse(name: CgroupName): Promise<bigint>;
  children(name: CgroupName): Promise<string[]>;
  /** The processes in the cgroup and below it. */
  processes(name: CgroupName): Promise<number[]>;
  /** Removes the cgroup and those below it, and gives false if processes keep it alive. An absent one is fine. */
  destroy(name: CgroupName): Promise<boolean>;
}
