import type { CgroupLimits, CpuQuota } from "./driver.ts";
import { wordsOf } from "./hierarchies.ts";

/** A file's name, which starts with its controller's, and the text to write there. */
export type Setting = readonly [file: string, text: string];

/** How one version of cgroups spells limits. */
export interface ControlFiles {
  /** The settings of one controller must be written in this order. */
  encode(limits: CgroupLimits): Setting[];
  decode(read: (file: string) => Promise<string>): Promise<CgroupLimits>;
}

/** v1 shows "no limit" as the largest multiple of the page size below 2^63. */
const UNLIMITED_FROM = 2n ** 62n;

export function controllerOf(file: string): string {
  return file.slice(0, file.indexOf("."));
}

/** The limit on huge pages that are reserved and not yet touched came with Linux 5.7. */
export function mayBeMissing(file: string): boolean {
  return file.includes(".rsvd.");
}

function limitOf(text = ""): bigint | null {
  const amount = /^\d+$/.test(text.trim()) ? BigInt(text) : UNLIMITED_FROM;
  return amount < UNLIMITED_FROM ? amount : null;
}

function quotaOf(quota?: string, period?: string): CpuQuota | null {
  const [quotaMicros, periodMicros] = [limitOf(quota), limitOf(period)];
  return quotaMicros && periodMicros ? { quotaMicros, periodMicros } : null;
}

function pageSizeName(bytes: bigint): string {
  if (bytes >= 2n ** 30n) return `${bytes >> 30n}GB`;
  return bytes >= 2n ** 20n ? `${bytes >> 20n}MB` : `${bytes >> 10n}KB`;
}

function setting(file: string, value: bigint | string | null | undefined, lifted = "max"): Setting[] {
  return value === undefined ? [] : [[file, `${value ?? lifted}`]];
}

function hugePageSettings({ hugePageBytes }: CgroupLimits, suffix: string): Setting[] {
  return [...(hugePageBytes ?? [])].flatMap(([size, bytes]) =>
    [suffix, `rsvd.${suffix}`].flatMap((end) => setting(`hugetlb.${pageSizeName(size)}.${end}`, bytes)),
  );
}

// Shares run from 2 to 262144, and weights from 1 to 10000.
export const weightOfShares = (shares: bigint): bigint => 1n + ((shares - 2n) * 9999n) / 262_142n;
const leastSharesOfWeight = (weight: bigint): bigint => 2n + ((weight - 1n) * 262_142n + 9998n) / 9999n;

const V1: ControlFiles = {
  encode: ({ cpuShares, cpuQuota, ...limits }) => [
    ...setting("cpu.shares", cpuShares),
    ...setting("cpu.cfs_period_us", cpuQuota?.periodMicros),
    ...setting("cpu.cfs_quota_us", cpuQuota && cpuQuota.quotaMicros, "-1"),
    ...setting("memory.limit_in_bytes", limits.memoryBytes, "-1"),
    ...setting("pids.max", limits.pids),
    ...hugePageSettings(limits, "limit_in_bytes"),
  ],
  async decode(read) {
    const names = ["cpu.shares", "cpu.cfs_quota_us", "cpu.cfs_period_us", "memory.limit_in_bytes"];
    const [shares, quota, period, memory] = await Promise.all(names.map(read));
    return { cpuShares: limitOf(shares) ?? 2n, cpuQuota: quotaOf(quota, period), memoryBytes: limitOf(memory) };
  },
};

const V2: ControlFiles = {
  encode: ({ cpuShares, cpuQuota, ...limits }) => [
    ...setting("cpu.weight", cpuShares && weightOfShares(cpuShares)),
    ...setting("cpu.max", cpuQuota && `${cpuQuota.quotaMicros} ${cpuQuota.periodMicros}`),
    ...setting("memory.max", limits.memoryBytes),
    ...setting("memory.min", limits.protectedBytes),
    ...setting("pids.max", limits.pids),
    ...hugePageSettings(limits, "max"),
  ],
  async decode(read) {
    const names = ["cpu.weight", "cpu.max", "memory.max", "memory.min"];
    const [weight, bandwidth = "", memory, floor] = await Promise.all(names.map(read));
    return {
      cpuShares: leastSharesOfWeight(limitOf(weight) ?? 1n),
      cpuQuota: quotaOf(...wordsOf(bandwidth)),
      memoryBytes: limitOf(memory),
      protectedBytes: limitOf(floor) ?? 0n,
    };
  },
};

export const CONTROL_FILES = { 1: V1, 2: V2 } as const;
