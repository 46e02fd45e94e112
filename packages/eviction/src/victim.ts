import { isCriticalPod, podRequests, wholeUnits, type Pod, type Verdict } from "@kubelet-ts/kube-model";
import type { EvictionPolicy, Shortage } from "./assess.ts";
import { SIGNALS, type Reading } from "./signals.ts";
import { shown, unitsOf } from "./thresholds.ts";
import type { PodUsage } from "./usage.ts";

export const EVICTED = "Evicted";
export const IMMEDIATE_GRACE_SECONDS = 1;

export interface Victim {
  readonly pod: Pod;
  readonly verdict: Verdict;
  /** The signal, or the limit of its own, such as `memory.available` or `emptydirfs.limit`. */
  readonly cause: string;
}

/** What a pod has on one filesystem. */
function storedOn({ holds }: Reading, { storage }: PodUsage, unit: "usedBytes" | "inodesUsed"): number | undefined {
  const total = storage?.ephemeral?.[unit];
  if (total === undefined) return undefined;
  const layers = [...(storage?.containers.values() ?? [])].reduce((sum, { rootfs }) => sum + (rootfs?.[unit] ?? 0), 0);
  return (holds?.layers ? layers : 0) + (holds?.logsAndVolumes ? total - layers : 0);
}

function useOf({ threshold, reading }: Shortage, usage: PodUsage): number | undefined {
  switch (SIGNALS[threshold.signal].resource) {
    case "memory":
      return usage.workingSetBytes;
    case "ephemeral-storage":
      return storedOn(reading, usage, "usedBytes");
    case "inodes":
      return storedOn(reading, usage, "inodesUsed");
    case "pids":
      return usage.processes;
  }
}

function verdictOf({ threshold, reading }: Shortage, used: number, request: number, policy: EvictionPolicy): Verdict {
  const { resource } = SIGNALS[threshold.signal];
  const text = (units: number): string => shown(threshold.signal, units);
  const message =
    `The node was low on resource: ${resource}. ` +
    `Threshold quantity: ${text(unitsOf(threshold.amount, reading.capacity))}, available: ${text(reading.available)}. ` +
    `The pod was using ${text(used)}, request is ${text(request)}. `;
  const softSeconds =
    policy.maxPodGraceSeconds < 0 ? undefined : Math.max(policy.maxPodGraceSeconds, IMMEDIATE_GRACE_SECONDS);
  return {
    reason: EVICTED,
    message,
    graceSeconds: threshold.graceMs === undefined ? IMMEDIATE_GRACE_SECONDS : softSeconds,
    condition: { type: "DisruptionTarget", status: "True", reason: "TerminationByKubelet", message },
  };
}

/**
 * The pod that pays for a shortage: one that is over its request before one that is not, then the lowest priority, then
 * the furthest over. A critical pod is spared, and so is one whose end would free nothing that we know of. Pure.
 */
export function chooseVictim(
  shortage: Shortage,
  pods: readonly PodUsage[],
  policy: EvictionPolicy,
): Victim | undefined {
  const { resource } = SIGNALS[shortage.threshold.signal];
  const [first] = pods
    .flatMap((usage) => {
      const { pod } = usage;
      const used = useOf(shortage, usage);
      if (!used || isCriticalPod(pod)) return [];
      const request = Number(wholeUnits(podRequests(pod)[resource]));
      return [{ pod, used, request, excess: used - request, priority: pod.spec.priority ?? 0 }];
    })
    .toSorted((a, b) => Number(b.excess > 0) - Number(a.excess > 0) || a.priority - b.priority || b.excess - a.excess);
  return (
    first && {
      pod: first.pod,
      cause: shortage.threshold.signal,
      verdict: verdictOf(shortage, first.used, first.request, policy),
    }
  );
}
