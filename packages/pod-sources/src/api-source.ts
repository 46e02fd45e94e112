import {
  createNotifier,
  createWatched,
  type Clock,
  type Logger,
  type Random,
  type Service,
  type Subscribe,
  type Watched,
} from "@kubelet-ts/base";
import { createReflector, fieldEquals, pods, type KubeClient } from "@kubelet-ts/kube-client";
import { CONFIG_ANNOTATIONS, isMirrorPod, podKey, type Pod } from "@kubelet-ts/kube-model";
import { seenAt } from "./identity.ts";
import type { PodChange, PodSet } from "./pod-set.ts";

export interface ApiSourceOptions {
  client: KubeClient;
  nodeName: string;
  podSet: PodSet;
  clock: Clock;
  random: Random;
  logger: Logger;
}

/** Puts the pods that are bound to the node into the set, and keeps the mirror pods apart. */
export interface ApiSource extends Service {
  readonly synced: Watched<boolean>;
  /** By `namespace/name`. */
  readonly mirrors: ReadonlyMap<string, Pod>;
  readonly onMirrorChange: Subscribe<string>;
}

function byAge({ metadata: a }: Pod, { metadata: b }: Pod): number {
  const [first = "", second = ""] = [a.creationTimestamp, b.creationTimestamp];
  return first < second ? -1 : Number(first > second);
}

export function createApiSource({ client, nodeName, podSet, clock, random, logger }: ApiSourceOptions): ApiSource {
  const fieldSelector = fieldEquals("spec.nodeName", nodeName);
  const reflector = createReflector({ client, resource: pods, fieldSelector, clock, random, logger });
  const synced = createWatched(false);
  const mirrors = new Map<string, Pod>();
  const mirrorChanges = createNotifier<string>();

  /** The source is always overwritten: a pod must not pass itself off as static, which would make it critical. */
  function annotated(pod: Pod): Pod {
    const seen = podSet.get(pod.metadata.uid)?.metadata.annotations?.[CONFIG_ANNOTATIONS.seen] ?? seenAt(clock.nowMs());
    const annotations = {
      ...pod.metadata.annotations,
      [CONFIG_ANNOTATIONS.seen]: seen,
      [CONFIG_ANNOTATIONS.source]: "api",
    };
    return { ...pod, metadata: { ...pod.metadata, annotations } };
  }

  function apply({ kind, pod }: PodChange): void {
    const key = podKey(pod);
    if (isMirrorPod(pod)) {
      if (kind === "set") mirrors.set(key, pod);
      else mirrors.delete(key);
      mirrorChanges.notify(key);
    } else if (kind === "removed") podSet.removeApiPod(annotated(pod));
    else if (!podSet.setApiPod(annotated(pod))) logger.warn("A pod is skipped: a static pod has its UID", { pod: key });
  }

  // The first list is announced in order of age, so that the pods that came first are admitted first.
  reflector.synced.onChange(() => {
    for (const pod of reflector.list().sort(byAge)) apply({ kind: "set", pod });
    synced.set(true);
  });
  reflector.onChange(({ kind, object }) => {
    if (synced.get()) apply({ kind, pod: object });
  });

  return { synced, mirrors, onMirrorChange: mirrorChanges.subscribe, run: (signal) => reflector.run(signal) };
}
