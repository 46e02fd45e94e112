import type { ObservedPod, Pod, ProbeVerdicts, Verdict, Wait } from "@kubelet-ts/kube-model";

/** Everything that the node knows of a pod at one moment. */
export interface PodReport {
  /** During a resize, the pod with the resources that it has been allocated. */
  readonly pod: Pod;
  /** Where a static pod's status goes. Without it, the status is only kept. */
  readonly mirror?: Pod;
  readonly observed: ObservedPod;
  /** A wait that names a container becomes that container's waiting reason and message. */
  readonly waits: readonly Wait[];
  readonly probes: ProbeVerdicts;
  /** `stopped`: nothing runs, so the phase is final. `released`: nothing is held, so the API object may go. */
  readonly stage: "running" | "stopping" | "stopped" | "released";
  readonly verdict?: Verdict;
  /** The verdict came from admission. */
  readonly rejected?: boolean;
  readonly resize?: ResizeReport;
}

export interface ResizeReport {
  /** The spec of that generation asks for resources that have not been allocated. */
  readonly pending?: {
    readonly reason: "Deferred" | "Infeasible";
    readonly message: string;
    readonly generation?: number;
  };
  /** The allocated resources are not yet in force. */
  readonly inProgress?: { readonly error?: string };
}

export function hasStopped({ stage }: PodReport): boolean {
  return stage === "stopped" || stage === "released";
}
