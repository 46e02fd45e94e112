import { parseTime, type Clock } from "@kubelet-ts/base";
import type { Pod, Progress, Verdict } from "@kubelet-ts/kube-model";

const EXCEEDED: Verdict = {
  reason: "DeadlineExceeded",
  message: "Pod was active on the node longer than the specified deadline",
};

/** Done, with the verdict, once `activeDeadlineSeconds` has passed. Until then it waits for that moment, if any. */
export function checkDeadline({ spec }: Pod, startTime: string | undefined, clock: Clock): Progress<Verdict> {
  if (spec.activeDeadlineSeconds === undefined) return { kind: "waiting", waits: [] };
  const leftMs = (parseTime(startTime) ?? clock.nowMs()) + spec.activeDeadlineSeconds * 1000 - clock.nowMs();
  if (leftMs <= 0) return { kind: "done", value: EXCEEDED };
  const message = `the pod fails once it has been active for ${spec.activeDeadlineSeconds}s`;
  return { kind: "waiting", waits: [{ reason: "ActiveDeadline", message, retryAtMs: clock.monotonicMs() + leftMs }] };
}
