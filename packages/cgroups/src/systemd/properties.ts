import type { BusVariant } from "@kubelet-ts/host";
import { weightOfShares } from "../control-files.ts";
import type { CgroupLimits, CpuQuota } from "../driver.ts";

export type Property = readonly [name: string, value: BusVariant];

const INFINITY = 2n ** 64n - 1n;
const SECOND_MICROS = 1_000_000n;
const PERCENT_MICROS = 10_000n;
const USUAL_PERIOD_MICROS = 100_000n;

function amount(name: string, value: bigint | null | undefined): Property[] {
  return value === undefined ? [] : [[name, { signature: "t", value: value ?? INFINITY }]];
}

/** systemd saves a quota in whole percent, and would cut the rest off at its next reload. */
function microsPerSecond({ quotaMicros, periodMicros }: CpuQuota): bigint {
  const step = periodMicros * PERCENT_MICROS;
  return ((quotaMicros * SECOND_MICROS + step - 1n) / step) * PERCENT_MICROS;
}

/** The limits as systemd will write them. runc rounds a container's quota up too, and v1 refuses one above its pod's. */
export function asSystemdKeeps(limits: CgroupLimits): CgroupLimits {
  if (!limits.cpuQuota) return limits;
  const { periodMicros } = limits.cpuQuota;
  const quotaMicros = (microsPerSecond(limits.cpuQuota) * periodMicros) / SECOND_MICROS;
  return { ...limits, cpuQuota: { quotaMicros, periodMicros } };
}

/** systemd has no property for huge pages, and leaves their files alone. */
export function limitProperties({ cpuShares, cpuQuota, ...limits }: CgroupLimits, version: 1 | 2): Property[] {
  const period = cpuQuota?.periodMicros;
  return [
    ...(version === 1 ? amount("CPUShares", cpuShares) : amount("CPUWeight", cpuShares && weightOfShares(cpuShares))),
    ...amount("CPUQuotaPerSecUSec", cpuQuota && microsPerSecond(cpuQuota)),
    // Before version 242 systemd refuses this one, so it is sent only where it matters.
    ...amount("CPUQuotaPeriodUSec", period === USUAL_PERIOD_MICROS ? undefined : period),
    ...amount(version === 1 ? "MemoryLimit" : "MemoryMax", limits.memoryBytes),
    ...amount("MemoryMin", version === 1 ? undefined : limits.protectedBytes),
    ...amount("TasksMax", limits.pids),
  ];
}

/** Without these, systemd takes a controller away from a slice that has no limit of that kind. */
export function accountingProperties(version: 1 | 2): Property[] {
  const kinds = ["CPU", "Memory", "Tasks", version === 1 ? "BlockIO" : "IO"];
  return kinds.map((kind) => [`${kind}Accounting`, { signature: "b", value: true }]);
}
