import { isDeepStrictEqual } from "node:util";
import type { Cancel } from "@kubelet-ts/base";
import { isTerminalPhase, type Pod, type PodUid, type Verdict } from "@kubelet-ts/kube-model";
import type { PodWorkers } from "@kubelet-ts/pod-workers";
import { isOrphan } from "./leftovers.ts";
import type { Parts } from "./parts.ts";

/** What the last agent left. Each entry is used once, when the pod's source announces it. */
export interface Inheritance {
  readonly running: Set<PodUid>;
  readonly verdicts: Map<PodUid, Verdict>;
}

export function dropOrphans({ sources }: Parts, workers: PodWorkers): void {
  for (const { pod, stage } of workers.list()) {
    if (stage === "unclaimed" && isOrphan(pod, sources.synced.get())) workers.drop(pod.metadata.uid);
  }
}

/** Turns each part's news into a look at the pod that it concerns. */
export function react(parts: Parts, workers: PodWorkers, inheritance: Inheritance, onStranger: () => void): Cancel {
  const { sources, admission, resources, volumes, podRuntime, pleg, prober, status, objects, runtimeState } = parts;
  const wakeAll = (): void => workers.list().forEach(({ pod }) => workers.wake(pod.metadata.uid));

  function announced(pod: Pod): void {
    const { uid } = pod.metadata;
    if (inheritance.running.delete(uid) && !isTerminalPhase(pod.status?.phase)) admission.adopt(pod);
    if (!isDeepStrictEqual(workers.get(uid)?.pod.spec, pod.spec)) podRuntime.retry(uid);
    status.seen(pod);
    workers.update(pod);
    const verdict = inheritance.verdicts.get(uid);
    inheritance.verdicts.delete(uid);
    if (verdict) workers.end(uid, verdict);
  }

  function mirrorChanged(uid: PodUid): void {
    const mirror = sources.mirrorOf(uid);
    if (mirror) status.seen(mirror);
    workers.wake(uid);
  }

  const subscriptions = [
    sources.onChange(({ kind, pod }) => (kind === "set" ? announced(pod) : workers.drop(pod.metadata.uid, pod))),
    sources.onMirrorChange(mirrorChanged),
    sources.synced.onChange(() => {
      dropOrphans(parts, workers);
      wakeAll();
    }),
    pleg.onEvent(({ podUid, type, id }) => {
      podRuntime.invalidate(podUid, { type, id });
      workers.wake(podUid);
      if (type !== "removed" && !workers.get(podUid)) onStranger();
    }),
    objects?.onChange((uid) => {
      volumes.refresh(uid);
      podRuntime.retry(uid);
      workers.wake(uid);
    }),
    runtimeState.onChange(wakeAll),
    ...[admission.onRelease, resources.onChange, volumes.onChange, podRuntime.onChange, prober.onResult].map((on) =>
      on(workers.wake),
    ),
  ];
  sources.list().forEach(announced);
  return () => subscriptions.forEach((cancel) => cancel?.());
}
