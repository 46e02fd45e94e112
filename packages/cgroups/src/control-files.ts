import type { CgroupLimits } from "./driver.ts";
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

function limitOf(text = ""): bigint | undefined {
  const amount = /^\d+$/.test(text.trim()) ? BigInt(text) : UNLIMITED_FROM;
  return amount < UNLIMITED_FROM ? amount : undefined;
}

function quotaOf(quota?: string, period?: string): CgroupLimits["cpuQuota"] {
  const [quotaMicros, periodMicros] = [limitOf(quota), limitOf(period)];
  return quotaMicros && periodMicros ? { quotaMicros, periodMicros } : undefined;
}

function pageSizeName(bytes: bigint): string {
  if (bytes >= 2n ** 30n) return `${bytes >> 30n}GB`;
  return bytes >= 2n ** 20n ? `${bytes >> 20n}MB` : `${bytes >> 10n}KB`;
}

function hugePageSettings({ hugePageBytes }: CgroupLimits, suffix: string): Setting[] {
  return [...(hugePageBytes ?? [])].map(([size, bytes]) => [`hugetlb.${pageSizeName(size)}.${suffix}`, `${bytes}`]);
}

// Shares run from 2 to 262144, and weights from 1 to 10000.
const weightOfShares = (shares: bigint): bigint => 1n + ((shares - 2n) * 9999n) / 262_142n;
const leastSharesOfWeight = (weight: bigint): bigint => 2n + ((weight - 1n) * 262_142n + 9998n) / 9999n;

const V1: ControlFiles = {
  encode: (limits) => [
    ["cpu.shares", `${limits.cpuShares}`],
    ...(limits.cpuQuota ? [["cpu.cfs_period_us", `${limits.cpuQuota.periodMicros}`] as const] : []),
    ["cpu.cfs_quota_us", `${limits.cpuQuota?.quotaMicros ?? -1}`],
    ["memory.limit_in_bytes", `${limits.memoryBytes ?? -1}`],
    ["pids.max", `${limits.pids ?? "max"}`],
    ...hugePageSettings(limits, "limit_in_bytes"),
  ],
  async decode(read) {
    const names = ["cpu.shares", "cpu.cfs_quota_us", "cpu.cfs_period_us", "memory.limit_in_bytes"];
    const [shares, quota, period, memory] = await Promise.all(names.map(read));
    return { cpuShares: limitOf(shares) ?? 2n, cpuQuota: quotaOf(quota, period), memoryBytes: limitOf(memory) };
  },
};

const V2: ControlFiles = {
  encode: (limits) => [
    ["cpu.weight", `${weightOfShares(limits.cpuShares)}`],
    ["cpu.max", limits.cpuQuota ? `${limits.cpuQuota.quotaMicros} ${limits.cpuQuota.periodMicros}` : "max"],
    ["memory.max", `${limits.memoryBytes ?? "max"}`],
    ["pids.max", `${limits.pids ?? "max"}`],
    ...hugePageSettings(limits, "max"),
  ],
  async decode(read) {
    const [weight, bandwidth = "", memory] = await Promise.all(["cpu.weight", "cpu.max", "memory.max"].map(read));
    const cpuShares = leastSharesOfWeight(limitOf(weight) ?? 1n);
    return { cpuShares, cpuQuota: quotaOf(...wordsOf(bandwidth)), memoryBytes: limitOf(memory) };
  },
};

export const CONTROL_FILES = { 1: V1, 2: V2 } as const;
