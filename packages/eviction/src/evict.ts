import { codeOf, withTimeout } from "@kubelet-ts/base";
import { podKey, podReference } from "@kubelet-ts/kube-model";
import type { Context } from "./options.ts";
import { MAX_AGE_MS } from "./signals.ts";
import type { PodUsage } from "./usage.ts";
import type { Victim } from "./victim.ts";

const MAX_RELEASE_MS = 30_000;

/** The usage of the pods that can still be evicted, without storage figures that are stale. */
export async function sampleEvictablePods(
  { stats, pods, clock }: Context,
  maxStorageAgeMs: number | undefined,
  signal: AbortSignal,
): Promise<PodUsage[]> {
  const oldestMs = clock.nowMs() - (maxStorageAgeMs ?? 0) - MAX_AGE_MS;
  const usages = await stats.samplePods({ maxStorageAgeMs }, signal);
  const evictable = new Set(pods.evictable().map(({ metadata }) => metadata.uid));
  return usages
    .filter(({ pod }) => evictable.has(pod.metadata.uid))
    .map((usage) =>
      (usage.storage?.ephemeral?.atMs ?? Infinity) < oldestMs ? { ...usage, storage: undefined } : usage,
    );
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
