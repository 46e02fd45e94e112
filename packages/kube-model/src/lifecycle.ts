import type { Pod, PodCondition } from "./api.ts";

/** Why something cannot go ahead yet. */
export interface Wait {
  /** The Go kubelet's reason where it has one, such as `CrashLoopBackOff`. */
  readonly reason: string;
  readonly message: string;
  /** The container that waits, or none if the whole pod does. */
  readonly container?: string;
  /** When the next try comes, on the monotonic clock. Without it, an event will end the wait. */
  readonly retryAtMs?: number;
}

/** The outcome of a step that starts its slow work and does not await it. */
export type Progress<T = void> =
  | { readonly kind: "done"; readonly value: T }
  | { readonly kind: "waiting"; readonly waits: readonly Wait[] };

/** The node's decision to fail a pod: a rejection, an eviction, a missed deadline. */
export interface Verdict {
  readonly reason: string;
  readonly message: string;
  /** Replaces the pod's grace period if it is shorter. */
  readonly graceSeconds?: number;
  /** Added to the pod's status, such as `DisruptionTarget`. */
  readonly condition?: PodCondition;
}

/** Gives a verdict to refuse a pod. It is synchronous, so that checking and reserving are one step. */
export type AdmissionCheck = (pod: Pod, admitted: readonly Pod[]) => Verdict | undefined;

/** A pod's volume as a container mounts it. */
export interface MountSource {
  readonly hostPath: string;
  /** The volume is read-only whatever the container's mount asks for. */
  readonly readOnly: boolean;
  readonly selinuxRelabel: boolean;
}
