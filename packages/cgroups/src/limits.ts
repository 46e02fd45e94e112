import {
  bindingLimit,
  cpuQuotaMicros,
  cpuShares,
  milliUnits,
  podRequests,
  qosClass,
  wholeUnits,
  type Pod,
  type ResourceList,
} from "@kubelet-ts/kube-model";
import type { CgroupLimits } from "./driver.ts";

export interface PodPolicy {
  /** Without it, CPU limits are not enforced. */
  readonly cpuPeriodMicros?: bigint;
  readonly pids?: bigint;
}

const HUGE_PAGES = "hugepages-";
const NO_HUGE_PAGE_LIMIT = 2n ** 62n;

function byPageSize(resources: ResourceList, bytesOf: (resource: string) => bigint): Map<bigint, bigint> {
  const names = Object.keys(resources).filter((name) => name.startsWith(HUGE_PAGES));
  return new Map(names.map((name) => [wholeUnits(name.slice(HUGE_PAGES.length)), bytesOf(name)]));
}

/** A pod may use no huge page of a size that the node has and the pod did not ask for. */
export function limitsOfPod(pod: Pod, { cpuPeriodMicros, pids }: PodPolicy, capacity: ResourceList): CgroupLimits {
  const requests = podRequests(pod);
  const millicores = milliUnits(bindingLimit(pod, "cpu"));
  return {
    cpuShares: cpuShares(qosClass(pod) === "BestEffort" ? 0n : milliUnits(requests.cpu)),
    cpuQuota:
      cpuPeriodMicros && millicores
        ? { quotaMicros: cpuQuotaMicros(millicores, cpuPeriodMicros), periodMicros: cpuPeriodMicros }
        : undefined,
    memoryBytes: wholeUnits(bindingLimit(pod, "memory")) || undefined,
    pids,
    hugePageBytes: byPageSize({ ...capacity, ...requests }, (name) => wholeUnits(requests[name])),
  };
}

export function limitsOfQosClass(millicores: bigint, capacity: ResourceList): CgroupLimits {
  return { cpuShares: cpuShares(millicores), hugePageBytes: byPageSize(capacity, () => NO_HUGE_PAGE_LIMIT) };
}

/** Eviction thresholds are not taken off: eviction must get its turn before the kernel's OOM killer does. */
export function limitsOfAllPods(capacity: ResourceList, reservations: readonly ResourceList[]): CgroupLimits {
  function left(resource: string, amountOf = wholeUnits): bigint {
    const rest = reservations.reduce((sum, each) => sum - amountOf(each[resource]), amountOf(capacity[resource]));
    return rest > 0n ? rest : 0n;
  }
  return {
    cpuShares: cpuShares(left("cpu", milliUnits)),
    memoryBytes: left("memory") || undefined,
    pids: left("pid") || undefined,
    hugePageBytes: byPageSize(capacity, left),
  };
}

/** The wanted limits, but for those that are tighter than the current ones. */
export function loosest(current: CgroupLimits, wanted: CgroupLimits): CgroupLimits {
  const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);
  const [now, next] = [current.cpuQuota, wanted.cpuQuota];
  return {
    ...wanted,
    cpuShares: larger(current.cpuShares, wanted.cpuShares),
    cpuQuota: now && next && (now.quotaMicros * next.periodMicros > next.quotaMicros * now.periodMicros ? now : next),
    memoryBytes: current.memoryBytes && wanted.memoryBytes && larger(current.memoryBytes, wanted.memoryBytes),
  };
}
