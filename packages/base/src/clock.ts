import { onAbort } from "./scope.ts";

/** Undoes a subscription or a timer. Calling it again does nothing. */
export type Cancel = () => void;

/** The port for time. */
export interface Clock {
  /** Milliseconds since the epoch. It can jump, so use it for timestamps and not to measure. */
  nowMs(): number;
  /** Milliseconds since an arbitrary moment. It never goes back. */
  monotonicMs(): number;
  /** Calls back once, and never synchronously. Any delay is safe, `Infinity` included. */
  after(delayMs: number, callback: () => void): Cancel;
}

/** Resolves after the delay, or rejects with the signal's reason. */
export function sleep(clock: Clock, delayMs: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const cancel = clock.after(delayMs, () => {
      detach();
      resolve();
    });
    const detach = onAbort(signal, () => {
      cancel();
      reject(signal.reason);
    });
  });
}
