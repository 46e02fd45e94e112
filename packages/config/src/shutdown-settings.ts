import { formatDuration } from "@kubelet-ts/base";
import { isRecord } from "@kubelet-ts/kube-model/documents";
import { honoured, SECOND } from "./setting.ts";
import type { KubeletConfig } from "./settings.ts";
import { duration, int, listOf, Mismatch, optional, type ValueType } from "./value-type.ts";

export interface PriorityPeriod {
  readonly priority: number;
  readonly shutdownGracePeriodSeconds: number;
}

const priorityPeriod: ValueType<PriorityPeriod> = {
  name: "period",
  decode(raw) {
    if (!isRecord(raw)) return new Mismatch(raw, "a priority with its shutdownGracePeriodSeconds");
    const priority = int(-(2 ** 31)).decode(raw.priority ?? 0);
    if (priority instanceof Mismatch) return priority;
    const seconds = int().decode(raw.shutdownGracePeriodSeconds ?? 0);
    return seconds instanceof Mismatch ? seconds : { priority, shutdownGracePeriodSeconds: seconds };
  },
  fromFlag: (flag) => flag,
};

/** How pods end when the machine shuts down. */
// prettier-ignore
export const SHUTDOWN_SETTINGS = {
  shutdownGracePeriod: honoured(duration, 0, "How long a shutdown waits for pods."),
  shutdownGracePeriodCriticalPods: honoured(duration, 0, "The part of that wait kept for critical pods."),
  shutdownGracePeriodByPodPriority: honoured(optional(listOf(priorityPeriod)), undefined, "In place of those two, a wait for each range of priorities."),
};

export function* shutdownConflicts(config: KubeletConfig, named: (key: string) => string): Generator<string> {
  const { shutdownGracePeriod: wholeMs, shutdownGracePeriodCriticalPods: criticalMs, features } = config;
  if (criticalMs > wholeMs) {
    yield `${named("shutdownGracePeriodCriticalPods")}: ${formatDuration(criticalMs)} must not exceed shutdownGracePeriod`;
  }
  for (const key of ["shutdownGracePeriod", "shutdownGracePeriodCriticalPods"] as const) {
    if (config[key] > 0 && config[key] < SECOND)
      yield `${named(key)}: ${formatDuration(config[key])} must be 0s, or at least 1s`;
  }
  if (wholeMs > 0 && !features.GracefulNodeShutdown) {
    yield `${named("shutdownGracePeriod")} needs the feature gate GracefulNodeShutdown`;
  }
  if (!config.shutdownGracePeriodByPodPriority?.length) return;
  const byPriority = named("shutdownGracePeriodByPodPriority");
  if (wholeMs > 0) yield `${byPriority} and ${named("shutdownGracePeriod")} cannot be set together`;
  if (!features.GracefulNodeShutdownBasedOnPodPriority) {
    yield `${byPriority} needs the feature gate GracefulNodeShutdownBasedOnPodPriority`;
  }
}
