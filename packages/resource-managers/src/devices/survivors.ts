import { isSidecar, type Container, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import type { FoundContainer } from "../provider.ts";
import { extendedResourcesOf } from "./requests.ts";

export interface Survivor {
  readonly uid: PodUid;
  /** Those that have been alive since before the agent started. */
  readonly containers: Set<string>;
  /** Absent until the pod's source has announced it. */
  pod?: Pod;
}

/** The pods that may be using devices that this agent did not give them. */
export interface Survivors {
  found(containers: readonly FoundContainer[]): void;
  list(): Survivor[];
  /** Each of these returns whether anything has changed. */
  identify(pod: Pod): boolean;
  /** A new instance of the container is about to be made, so the old one has ended, and so have the init containers. */
  replace(pod: Pod, container: Container): boolean;
  forget(uid: PodUid): boolean;
}

export function createSurvivors(): Survivors {
  const survivors = new Map<PodUid, Survivor>();
  return {
    found(containers) {
      survivors.clear();
      for (const { podUid: uid, name } of containers.filter(({ alive }) => alive)) {
        survivors.set(uid, { uid, containers: new Set(survivors.get(uid)?.containers).add(name) });
      }
    },
    list: () => [...survivors.values()],
    identify(pod) {
      const survivor = survivors.get(pod.metadata.uid);
      if (!survivor || survivor.pod) return false;
      survivor.pod = pod;
      if (extendedResourcesOf(pod).length === 0) survivors.delete(survivor.uid);
      return true;
    },
    replace(pod, container) {
      const containers = survivors.get(pod.metadata.uid)?.containers;
      if (!containers) return false;
      const finished = (pod.spec.initContainers ?? []).filter((each) => !isSidecar(pod, each));
      return [container, ...finished].filter(({ name }) => containers.delete(name)).length > 0;
    },
    forget: (uid) => survivors.delete(uid),
  };
}
