import { createWakeup } from "@kubelet-ts/base";
import { POD_SOURCES, podKey, type Pod } from "@kubelet-ts/kube-model";
import type { PodWorkers } from "@kubelet-ts/pod-workers";
import type { Parts } from "./parts.ts";

interface Obstacle {
  readonly message: string;
  /** Waiting longer will not help. */
  readonly final: boolean;
}

function obstacleOf({ status }: Parts, workers: PodWorkers, pod: Pod): Obstacle[] {
  const { phase, containerStatuses = [], reason, message } = status.get(pod.metadata.uid) ?? {};
  const allUp = containerStatuses.every(({ state }) => state?.running ?? state?.terminated?.exitCode === 0);
  if (phase === "Succeeded" || (phase === "Running" && allUp)) return [];
  const waits = phase === "Failed" ? [{ reason, message }] : (workers.get(pod.metadata.uid)?.waits ?? []);
  const causes = waits.flatMap((wait) => (wait.reason ? [` (${wait.reason}: ${wait.message})`] : [])).join("");
  const outcome = phase === "Failed" ? "failed" : "did not start in time";
  return [{ message: `pod ${podKey(pod)} ${outcome}${causes}`, final: phase === "Failed" }];
}

export async function awaitStart(
  parts: Parts,
  workers: PodWorkers,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<string[]> {
  const { sources, clock } = parts;
  const endMs = clock.monotonicMs() + timeoutMs;
  const wakeup = createWakeup(clock);
  const subscriptions = [workers.onChange(wakeup.wake), sources.synced.onChange(wakeup.wake)];
  try {
    for (;;) {
      const unread = POD_SOURCES.filter((source) => !sources.synced.get().has(source));
      const obstacles = [
        ...unread.map((source) => ({ message: `the ${source} source could not be read in time`, final: false })),
        ...sources.brokenManifests().map((message) => ({ message, final: true })),
        ...sources.list().flatMap((pod) => obstacleOf(parts, workers, pod)),
      ];
      const leftMs = endMs - clock.monotonicMs();
      if (leftMs <= 0 || obstacles.every(({ final }) => final)) return obstacles.map(({ message }) => message);
      await wakeup.wait(signal, leftMs);
    }
  } finally {
    for (const cancel of subscriptions) cancel();
  }
}
