import { onAbort, type Cancel } from "@kubelet-ts/base";
import { podIpsAmong, podReference, type Pod } from "@kubelet-ts/kube-model";
import type { Context } from "../context.ts";
import type { BroughtUp } from "../observer.ts";
import type { PodRecord } from "../pod-record.ts";

/** One action being carried out. */
export interface Job {
  readonly context: Context;
  readonly pod: Pod;
  readonly record: PodRecord;
  /** Aborts when a later plan cancels the action, or the agent stops. */
  readonly signal: AbortSignal;
  /** Spares the next observation a list of the whole pod. */
  broughtUp(what: BroughtUp): void;
}

/** How long a cancelled call may still take to finish by itself. */
const LINGER_MS = 2000;

export function announce(
  { context, pod }: Job,
  containerName: string | undefined,
  type: "Normal" | "Warning",
  reason: string,
  message: string,
): void {
  context.events.record(podReference(pod, containerName), type, reason, message);
}

/**
 * Makes a call that brings a sandbox or container to life. A runtime that is interrupted half-way fails the container
 * and may leak its task, so a cancelled call gets a moment to finish, also when it is the agent that stops.
 */
export function bringUp<T>(job: Job, call: (options: { signal: AbortSignal }) => Promise<T>): Promise<T> {
  const { context, record, signal } = job;
  const lingering = async (): Promise<T> => {
    const patience = new AbortController();
    let cancelTimer: Cancel | undefined;
    const detach = onAbort(signal, () => (cancelTimer = context.clock.after(LINGER_MS, () => patience.abort())));
    try {
      return await call({ signal: patience.signal });
    } finally {
      detach();
      cancelTimer?.();
    }
  };
  return context.starts.run(signal, lingering, record.arrival);
}

/** The addresses at which the pod is reached, with the node's own family first. */
export function podIpsOf({ context, pod, record }: Job): readonly string[] {
  const nodeIps = context.node.ips();
  return pod.spec.hostNetwork ? nodeIps : podIpsAmong(record.observed.sandboxes[0]?.ips ?? [], nodeIps[0]);
}
