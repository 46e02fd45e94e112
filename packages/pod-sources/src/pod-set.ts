import { createNotifier, type Subscribe } from "@kubelet-ts/base";
import { CONFIG_ANNOTATIONS, podKey, sourceOf, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import type { Notice } from "./catalog.ts";

export interface PodChange {
  readonly kind: "set" | "removed";
  readonly pod: Pod;
}

/** The pods of all sources. A UID belongs to the source that had it first, since it names the pod's folders. */
export interface PodSet {
  get(uid: PodUid): Pod | undefined;
  list(): Pod[];
  staticPod(key: string): Pod | undefined;
  /** False if a static pod has its UID. */
  setApiPod(pod: Pod): boolean;
  removeApiPod(pod: Pod): void;
  /** Where two have the same name or UID, the earlier counts. Says which were left out. */
  setStaticPods(pods: readonly Pod[]): Notice[];
  readonly onChange: Subscribe<PodChange>;
}

function isSameVersion(a: Pod, b: Pod | undefined): boolean {
  const hashOf = (pod: Pod): string | undefined => pod.metadata.annotations?.[CONFIG_ANNOTATIONS.hash];
  return a.metadata.uid === b?.metadata.uid && hashOf(a) === hashOf(b);
}

export function createPodSet(): PodSet {
  const byUid = new Map<PodUid, Pod>();
  const staticByKey = new Map<string, Pod>();
  const changes = createNotifier<PodChange>();

  function heldBy(uid: PodUid): "api" | "static" | undefined {
    const pod = byUid.get(uid);
    return pod && (sourceOf(pod) === "api" ? "api" : "static");
  }

  function announce(change: PodChange): void {
    if (change.kind === "set") byUid.set(change.pod.metadata.uid, change.pod);
    else byUid.delete(change.pod.metadata.uid);
    changes.notify(change);
  }

  return {
    get: (uid) => byUid.get(uid),
    list: () => [...byUid.values()],
    staticPod: (key) => staticByKey.get(key),
    onChange: changes.subscribe,
    setApiPod(pod) {
      if (heldBy(pod.metadata.uid) === "static") return false;
      announce({ kind: "set", pod });
      return true;
    },
    removeApiPod(pod) {
      if (heldBy(pod.metadata.uid) === "api") announce({ kind: "removed", pod });
    },
    setStaticPods(pods) {
      const wanted = new Map<string, Pod>();
      const uids = new Set<PodUid>();
      const notices: Notice[] = [];
      for (const pod of pods) {
        const [key, { uid }] = [podKey(pod), pod.metadata];
        const taken = wanted.has(key) ? "name" : uids.has(uid) || heldBy(uid) === "api" ? `UID, ${uid}` : undefined;
        if (taken) {
          const message = `Static pod ${key} (source ${sourceOf(pod)}) is skipped: another pod has its ${taken}.`;
          notices.push({ reason: "DuplicateManifest", message });
          continue;
        }
        wanted.set(key, pod);
        uids.add(uid);
      }
      for (const [key, pod] of staticByKey) {
        if (isSameVersion(pod, wanted.get(key))) continue;
        staticByKey.delete(key);
        announce({ kind: "removed", pod });
      }
      for (const [key, pod] of wanted) {
        if (staticByKey.has(key)) continue;
        staticByKey.set(key, pod);
        announce({ kind: "set", pod });
      }
      return notices;
    },
  };
}
