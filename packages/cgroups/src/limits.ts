import {
  bindingLimit,
  cpuQuotaMicros,
  cpuShares,
  milliUnits,
  podRequests,
  qosClass,
  wholeUnits,
  type Pod,
  type QosClass,
  type ResourceList,
} from "@kubelet-ts/kube-model";
import type { CgroupLimits, CpuQuota } from "./driver.ts";
import type { CgroupsOptions } from "./options.ts";

/** What a pod, or all the pods of a class, asked for. */
export interface Requests {
  readonly millicores: bigint;
  readonly memoryBytes: bigint;
}

const HUGE_PAGES = "hugepages-";
const NO_HUGE_PAGE_LIMIT = 2n ** 62n;

const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);

function byPageSize(resources: ResourceList, bytesOf: (resource: string) => bigint): Map<bigint, bigint> {
  const names = Object.keys(resources).filter((name) => name.startsWith(HUGE_PAGES));
  return new Map(names.map((name) => [wholeUnits(name.slice(HUGE_PAGES.length)), bytesOf(name)]));
}

function quotaOfPod(pod: Pod, settings: CgroupsOptions): CpuQuota | null {
  const { cpuCfsQuota = true, cpuCfsQuotaPeriodMs = 100, hasExclusiveCpus } = settings;
  const millicores = milliUnits(bindingLimit(pod, "cpu"));
  if (!cpuCfsQuota || !millicores || hasExclusiveCpus?.(pod)) return null;
  const periodMicros = BigInt(Math.round(cpuCfsQuotaPeriodMs * 1000));
  return { quotaMicros: cpuQuotaMicros(millicores, periodMicros), periodMicros };
}

export function requestsOfPod(pod: Pod): Requests {
  const { cpu, memory } = podRequests(pod);
  return { millicores: milliUnits(cpu), memoryBytes: wholeUnits(memory) };
}

/** A pod may use no huge page of a size that the node has and the pod did not ask for. */
export function limitsOfPod(pod: Pod, settings: CgroupsOptions): CgroupLimits {
  const { capacity, memoryQos, podPidsLimit = 0 } = settings;
  const requests = podRequests(pod);
  return {
    cpuShares: cpuShares(qosClass(pod) === "BestEffort" ? 0n : milliUnits(requests.cpu)),
    cpuQuota: quotaOfPod(pod, settings),
    memoryBytes: wholeUnits(bindingLimit(pod, "memory")) || null,
    protectedBytes: memoryQos ? wholeUnits(requests.memory) : undefined,
    pids: podPidsLimit > 0 ? BigInt(podPidsLimit) : null,
    hugePageBytes: byPageSize({ ...capacity(), ...requests }, (name) => wholeUnits(requests[name])),
  };
}

/**
 * The limits of `kubepods`, which is the Guaranteed class's level, and of the two levels in it. Eviction thresholds
 * are not taken off: eviction must get its turn before the kernel's OOM killer does.
 */
export function limitsOfLevels(
  capacity: ResourceList,
  { guaranteed, burstable }: Record<"guaranteed" | "burstable", Requests>,
  settings: Omit<CgroupsOptions, "capacity">,
): Record<QosClass, CgroupLimits> {
  const { kubeReserved, systemReserved, enforceNodeAllocatable, memoryQos, qosReservedPercent } = settings;

  function unreserved(resource: string, amountOf = wholeUnits): bigint {
    const rest =
      amountOf(capacity[resource]) - amountOf(kubeReserved?.[resource]) - amountOf(systemReserved?.[resource]);
    return rest > 0n ? rest : 0n;
  }

  const forPods = (resource: string, amountOf = wholeUnits): bigint =>
    enforceNodeAllocatable?.includes("pods") ? unreserved(resource, amountOf) : amountOf(capacity[resource]);

  function memoryBelow(...higher: Requests[]): bigint | null {
    if (qosReservedPercent === undefined) return null;
    const kept = higher.reduce((sum, { memoryBytes }) => sum + (memoryBytes * BigInt(qosReservedPercent)) / 100n, 0n);
    // systemd refuses a limit of zero.
    return larger(unreserved("memory") - kept, 1n);
  }

  const protecting = (bytes: bigint): CgroupLimits => (memoryQos ? { protectedBytes: bytes } : {});
  const open = { cpuQuota: null, pids: null, hugePageBytes: byPageSize(capacity, () => NO_HUGE_PAGE_LIMIT) };
  return {
    Guaranteed: {
      ...open,
      cpuShares: cpuShares(forPods("cpu", milliUnits)),
      memoryBytes: forPods("memory") || null,
      pids: forPods("pid") || null,
      ...protecting(guaranteed.memoryBytes + burstable.memoryBytes),
    },
    Burstable: {
      ...open,
      cpuShares: cpuShares(burstable.millicores),
      memoryBytes: memoryBelow(guaranteed),
      ...protecting(burstable.memoryBytes),
    },
    BestEffort: { ...open, cpuShares: cpuShares(0n), memoryBytes: memoryBelow(guaranteed, burstable) },
  };
}

/**
 * For someone else's cgroup, where what is not reserved stays as it is. Huge pages are the exception, even for a
 * reservation of CPU alone: the Node offers every one of them to pods.
 */
export function limitsOfReservation(
  { cpu, memory, pid }: Partial<ResourceList>,
  { capacity, memoryQos }: CgroupsOptions,
): CgroupLimits {
  const memoryBytes = wholeUnits(memory) || undefined;
  return {
    cpuShares: cpu === undefined ? undefined : cpuShares(milliUnits(cpu)),
    memoryBytes,
    protectedBytes: memoryQos ? memoryBytes : undefined,
    pids: wholeUnits(pid) || undefined,
    hugePageBytes: byPageSize(capacity(), () => 0n),
  };
}

/** The wanted limits, but for those that are tighter than the current ones. */
export function loosest(current: CgroupLimits, wanted: CgroupLimits): CgroupLimits {
  const [now, next] = [current.cpuQuota, wanted.cpuQuota];
  return {
    ...wanted,
    cpuShares: current.cpuShares && wanted.cpuShares && larger(current.cpuShares, wanted.cpuShares),
    cpuQuota: now && next && (now.quotaMicros * next.periodMicros > next.quotaMicros * now.periodMicros ? now : next),
    memoryBytes: current.memoryBytes && wanted.memoryBytes && larger(current.memoryBytes, wanted.memoryBytes),
  };
}
