import type { Pod } from "@kubelet-ts/kube-model";

/** The time that pods get, from this priority up to the next one listed. */
export interface PriorityPeriod {
  readonly priority: number;
  readonly shutdownGracePeriodSeconds: number;
}

export interface Stage extends PriorityPeriod {
  readonly pods: readonly Pod[];
}

const SYSTEM_CRITICAL_PRIORITY = 2_000_000_000;

/** Ordinary pods go first, and the last part of the whole is kept for critical ones. */
export function criticalLast(wholeMs: number, criticalMs: number): PriorityPeriod[] {
  return [
    { priority: 0, shutdownGracePeriodSeconds: Math.floor((wholeMs - criticalMs) / 1000) },
    { priority: SYSTEM_CRITICAL_PRIORITY, shutdownGracePeriodSeconds: Math.floor(criticalMs / 1000) },
  ];
}

export function totalSeconds(periods: readonly PriorityPeriod[]): number {
  return periods.reduce((sum, period) => sum + period.shutdownGracePeriodSeconds, 0);
}

/** The order in which pods end. A pod below every priority goes with the lowest, and a period with no pod is left out. */
export function planStages(periods: readonly PriorityPeriod[], pods: readonly Pod[]): Stage[] {
  const rising = periods.toSorted((a, b) => a.priority - b.priority);
  const periodOf = ({ spec }: Pod): PriorityPeriod | undefined =>
    rising.findLast(({ priority }) => priority <= (spec.priority ?? 0)) ?? rising[0];
  return rising
    .map((period) => ({ ...period, pods: pods.filter((pod) => periodOf(pod) === period) }))
    .filter((stage) => stage.pods.length > 0);
}
