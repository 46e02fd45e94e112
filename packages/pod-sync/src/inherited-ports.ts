import { checkHostPorts } from "@kubelet-ts/admission";
import { podKey, type Pod, type PodUid, type Wait } from "@kubelet-ts/kube-model";
import type { FoundPod } from "@kubelet-ts/pod-runtime";
import type { PodWorkers, Stage } from "@kubelet-ts/pod-workers";

/**
 * The host ports of the pods that were on the node before this agent. Admission knows of such a pod only once its source
 * has announced it, and never if it was deleted meanwhile, yet its ports are taken until it has stopped.
 */
export interface InheritedPorts {
  inherit(found: readonly FoundPod[]): void;
  waitOf(pod: Pod): Wait | undefined;
}

/** After these a pod either has a reservation or holds nothing. */
const UNACCOUNTED: readonly (Stage | undefined)[] = ["unclaimed", "admitting", "stopping"];

export function createInheritedPorts(workers: Pick<PodWorkers, "get" | "list" | "wake" | "onChange">): InheritedPorts {
  const holders = new Map<PodUid, Pod>();

  workers.onChange((uid) => {
    if (!holders.has(uid) || UNACCOUNTED.includes(workers.get(uid)?.stage)) return;
    holders.delete(uid);
    for (const { pod, stage } of workers.list()) if (stage === "admitting") workers.wake(pod.metadata.uid);
  });

  return {
    inherit(found) {
      for (const { pod, heldPorts: ports } of found.filter(({ heldPorts }) => heldPorts.length > 0))
        holders.set(pod.metadata.uid, { metadata: pod.metadata, spec: { containers: [{ name: "", ports }] } });
    },
    waitOf(pod) {
      // Two that hold the same port already must not wait for each other.
      if (holders.has(pod.metadata.uid)) return undefined;
      const holder = [...holders.values()].find((other) => checkHostPorts(pod, [other]));
      return (
        holder && {
          reason: "WaitingForResources",
          message: `the pod ${podKey(holder)} still has one of its host ports`,
        }
      );
    },
  };
}
