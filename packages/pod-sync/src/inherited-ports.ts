import { checkHostPorts, type Admission } from "@kubelet-ts/admission";
import { podKey, type Pod, type PodUid, type Wait } from "@kubelet-ts/kube-model";
import type { FoundPod } from "@kubelet-ts/pod-runtime";
import type { PodWorkers } from "@kubelet-ts/pod-workers";

/**
 * The host ports of the pods that were on the node before this agent. Admission knows of such a pod only once its source
 * has announced it, and never if it was deleted meanwhile, yet its ports are taken until it has stopped.
 */
export interface InheritedPorts {
  inherit(found: readonly FoundPod[]): void;
  waitOf(pod: Pod): Wait | undefined;
}

export function createInheritedPorts(
  workers: Pick<PodWorkers, "get" | "list" | "wake" | "onChange">,
  admission: Pick<Admission, "reserved">,
): InheritedPorts {
  const holders = new Map<PodUid, Pod>();

  /** Whether the pod may still have its ports, with no reservation that says so. */
  function isUnaccounted(uid: PodUid): boolean {
    const stage = workers.get(uid)?.stage;
    // One that finished while the agent was away passes through this stage without being admitted.
    if (stage === "running") return !admission.reserved().some(({ metadata }) => metadata.uid === uid);
    return stage === "unclaimed" || stage === "admitting" || stage === "stopping";
  }

  workers.onChange((uid) => {
    if (!holders.has(uid) || isUnaccounted(uid)) return;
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
