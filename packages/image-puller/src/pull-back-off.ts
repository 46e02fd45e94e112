import { createBackOff, type BackOff, type Clock } from "@kubelet-ts/base";
import type { PodUid } from "@kubelet-ts/kube-model";
import type { Target } from "./target.ts";

export interface Hold {
  /** On the monotonic clock. */
  readonly untilMs: number;
  /** Why the last pull failed. */
  readonly cause: string;
}

/** Kept for each pod and image, so one pod's wrong password holds no other pod back. */
export interface PullBackOff {
  holdOn(target: Target): Hold | undefined;
  failed(target: Target, cause: string): void;
  succeeded(target: Target): void;
  forget(uid: PodUid): void;
}

export function createPullBackOff(clock: Clock): PullBackOff {
  const pods = new Map<PodUid, Map<string, Hold & { delays: BackOff }>>();

  function holdOn({ pod, image }: Target): Hold | undefined {
    const hold = pods.get(pod.metadata.uid)?.get(image);
    return hold && clock.monotonicMs() < hold.untilMs ? hold : undefined;
  }

  return {
    holdOn,
    failed(target, cause) {
      // Containers that shared the pull have failed once, not once each.
      if (holdOn(target)) return;
      const { pod, image } = target;
      const holds = pods.get(pod.metadata.uid) ?? new Map<string, Hold & { delays: BackOff }>();
      const delays = holds.get(image)?.delays ?? createBackOff({ initialMs: 10_000, maxMs: 300_000 });
      pods.set(pod.metadata.uid, holds.set(image, { delays, cause, untilMs: clock.monotonicMs() + delays.nextMs() }));
    },
    succeeded: ({ pod, image }) => void pods.get(pod.metadata.uid)?.delete(image),
    forget: (uid) => void pods.delete(uid),
  };
}
