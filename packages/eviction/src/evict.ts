import { codeOf, withTimeout } from "@kubelet-ts/base";
import { podKey, podReference } from "@kubelet-ts/kube-model";
import type { Context } from "./options.ts";
import type { PodUsage } from "./usage.ts";
import type { Victim } from "./victim.ts";

const MAX_RELEASE_MS = 30_000;

/** The usage of the pods that can still be evicted. */
export async function sampleActivePods(
  { stats, pods }: Context,
  maxStorageAgeMs: number | undefined,
  signal: AbortSignal,
): Promise<PodUsage[]> {
  const usages = await stats.samplePods({ maxStorageAgeMs }, signal);
  const active = new Set(pods.active().map(({ metadata }) => metadata.uid));
  return usages.filter(({ pod }) => active.has(pod.metadata.uid));
}

export async function evict(
  { pods, onEviction, events, logger }: Context,
  { pod, verdict, cause }: Victim,
): Promise<void> {
  logger.info("Evicting a pod", { pod: podKey(pod), message: verdict.message });
  events.record(podReference(pod), "Warning", verdict.reason, verdict.message);
  await pods.evict(pod.metadata.uid, verdict);
  onEviction({ pod, cause });
}

/** Until the last victim has let go, the shortage would claim another pod for nothing. */
export async function awaitRelease(
  { pods, clock, logger }: Context,
  { pod }: Victim,
  signal: AbortSignal,
): Promise<void> {
  try {
    await withTimeout(clock, MAX_RELEASE_MS, signal, (timed) => pods.released(pod.metadata.uid, timed));
  } catch (error) {
    if (codeOf(error) !== "TIMEOUT") throw error;
    logger.warn("An evicted pod has not let go of its resources in time", { pod: podKey(pod) });
  }
}
