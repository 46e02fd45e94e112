import { isDeepStrictEqual } from "node:util";
import type { Cancel } from "@kubelet-ts/base";
import { isTerminalPhase, type Pod, type PodUid, type Verdict } from "@kubelet-ts/kube-model";
import type { PodWorkers } from "@kubelet-ts/pod-workers";
import { isOrphan } from "./leftovers.ts";
import type { Parts } from "./parts.ts";

/** What the last agent left. An entry holds only while its pod is unclaimed: a static pod may return with its UID. */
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
    const verdict = inheritance.verdicts.get(uid);
    if (inheritance.running.has(uid) && !isTerminalPhase(pod.status?.phase)) admission.adopt(pod);
    if (!isDeepStrictEqual(workers.get(uid)?.pod.spec, pod.spec)) podRuntime.retry(uid);
    status.seen(pod);
    workers.update(pod);
    if (verdict) workers.end(uid, verdict);
  }

  function disinherit(uid: PodUid): void {
    if (workers.get(uid)?.stage === "unclaimed") return;
    inheritance.running.delete(uid);
    inheritance.verdicts.delete(uid);
  }

  function mirrorChanged(uid: PodUid): void {
    const mirror = sources.mirrorOf(uid);
    if (mirror) status.seen(mirror);
    workers.wake(uid);
  }

  const subscriptions = [
    workers.onChange(disinherit),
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
