import { isDeepStrictEqual } from "node:util";
import { createWatched, type Watched } from "@kubelet-ts/base";
import { isStaticPod, podKey, type PodUid } from "@kubelet-ts/kube-model";
import type { PodState, PodWorkers } from "@kubelet-ts/pod-workers";

const isLeaving = ({ pod, stage, wanted }: PodState): boolean => isStaticPod(pod) && !wanted && stage === "stopping";

export function watchStoppingStaticPods(workers: PodWorkers): Watched<ReadonlySet<string>> {
  const keys = new Map<PodUid, string>();
  const stopping = createWatched<ReadonlySet<string>>(new Set(), isDeepStrictEqual);
  workers.onChange((uid) => {
    const state = workers.get(uid);
    if (state && isLeaving(state)) keys.set(uid, podKey(state.pod));
    else if (!keys.delete(uid)) return;
    stopping.set(new Set(keys.values()));
  });
  return stopping;
}
