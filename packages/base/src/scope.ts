import { setMaxListeners } from "node:events";
import type { Cancel, Clock } from "./clock.ts";
import { formatDuration } from "./duration.ts";
import { KubeletError } from "./errors.ts";

/** Something that runs until its signal aborts. `run` owns every task that it starts, and outlives them. */
export interface Service {
  run(signal: AbortSignal): Promise<void>;
}

/** A signal that can be cancelled by itself or through its parent. */
export interface Scope {
  readonly signal: AbortSignal;
  cancel(reason?: unknown): void;
  /** Lets go of the parent without cancelling, for work that ended by itself. */
  close(): void;
}

/** Adding or removing a listener walks all the others, and a service's signal has some for each pod. So they share one. */
const callbacksOf = new WeakMap<AbortSignal, Set<() => void>>();

function callBack(this: AbortSignal): void {
  for (const callback of callbacksOf.get(this) ?? []) callback();
  callbacksOf.delete(this);
}

/** Calls back when the signal aborts, at once if it already has. The callback must not throw. */
export function onAbort(signal: AbortSignal, callback: () => void): Cancel {
  if (signal.aborted) {
    callback();
    return () => {};
  }
  const callbacks = callbacksOf.get(signal) ?? new Set();
  if (callbacks.size === 0) {
    callbacksOf.set(signal, callbacks);
    signal.addEventListener("abort", callBack, { once: true });
  }
  callbacks.add(callback);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) signal.removeEventListener("abort", callBack);
  };
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => onAbort(signal, resolve));
}

/** Unlike `AbortSignal.any`, a scope that is cancelled or closed leaves nothing on a long-lived parent. */
export function createScope(parent: AbortSignal): Scope {
  const controller = new AbortController();
  // One listener for each pod is no leak.
  setMaxListeners(0, controller.signal);
  const close = onAbort(parent, () => controller.abort(parent.reason));
  return {
    signal: controller.signal,
    cancel(reason) {
      close();
      controller.abort(reason);
    },
    close,
  };
}

/** Runs work under a signal that also aborts, with the code `TIMEOUT`, once the time is up. */
export async function withTimeout<T>(
  clock: Clock,
  timeoutMs: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const scope = createScope(signal);
  const cancelTimer = clock.after(timeoutMs, () =>
    scope.cancel(new KubeletError("TIMEOUT", `timed out after ${formatDuration(timeoutMs)}`)),
  );
  try {
    return await work(scope.signal);
  } finally {
    cancelTimer();
    scope.close();
  }
}

/** Stops waiting when the signal aborts. The work behind the promise goes on, so it suits shared work. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const detach = onAbort(signal, () => reject(signal.reason));
    promise.then(resolve, reject).finally(detach).catch(reject);
  });
}
