import type { Pod, Progress, Verdict } from "@kubelet-ts/kube-model";

/**
 * Where a pod is in its life on this node. It only moves forward, though it may skip.
 *
 * - `unclaimed`: found on the node, and no source has said yet whether it is wanted.
 * - `releasing`: no container runs, so its volumes and reservations can go.
 * - `finished`: only its logs and its status are left, until its source drops it.
 */
export type Stage = "unclaimed" | "admitting" | "running" | "stopping" | "releasing" | "finished" | "removing";

/** What a step works on. */
export interface PodWork {
  /** The newest spec. For a pod that no source claimed, it is what could be recovered from the node. */
  readonly pod: Pod;
  /** False once its source has dropped it. */
  readonly wanted: boolean;
  /** Why the node ended the pod, if it did. */
  readonly verdict?: Verdict;
  /** The verdict came from admission, so nothing was started. */
  readonly rejected: boolean;
  /** When the grace period ends, on the monotonic clock. It is infinite until the pod stops, and can only shrink. */
  readonly stopByMs: number;
}

/**
 * One step for each stage. A worker calls its stage's step whenever the pod is woken or a wait's retry is due, until
 * the step is done; so a step is idempotent, and starts slow work without awaiting it. One that throws is tried again.
 */
export interface PodSteps {
  /** Done with a verdict to reject the pod. */
  admit(work: PodWork, signal: AbortSignal): Promise<Progress<Verdict | undefined>>;
  /** Done when the pod has ended by itself, or with a verdict to fail it. */
  run(work: PodWork, signal: AbortSignal): Promise<Progress<Verdict | undefined>>;
  /** Done when nothing of the pod runs. */
  stop(work: PodWork, signal: AbortSignal): Promise<Progress>;
  release(work: PodWork, signal: AbortSignal): Promise<Progress>;
  /** Called when the pod is finished, and again for each later change to it. */
  rest(work: PodWork, signal: AbortSignal): Promise<void>;
  remove(work: PodWork, signal: AbortSignal): Promise<Progress>;
}
