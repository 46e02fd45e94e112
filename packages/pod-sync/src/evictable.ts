import { isStaticPod, NOTHING_OBSERVED, type ObservedPod, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import type { PodState } from "@kubelet-ts/pod-workers";

/** A deleted pod holds its memory and disk through its whole grace period, so it can be made to pay too. */
export function isEvictable(state: PodState | undefined): boolean {
  if (state?.stage === "stopping") return !state.verdict && Boolean(state.pod.metadata.deletionTimestamp);
  return state?.stage === "admitting" || state?.stage === "running";
}

/** Just after a restart, a choice among the pods that happen to be adopted first would fall on the wrong one. */
export function evictablePods(states: readonly PodState[], observed: (uid: PodUid) => ObservedPod): Pod[] {
  const awaitsAdoption = ({ stage, pod }: PodState): boolean =>
    stage === "admitting" &&
    !isStaticPod(pod) &&
    pod.status?.phase === "Running" &&
    observed(pod.metadata.uid) === NOTHING_OBSERVED;
  return states.some(awaitsAdoption) ? [] : states.filter(isEvictable).map(({ pod }) => pod);
}
