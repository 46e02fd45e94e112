import type { Clock } from "./clock.ts";
import { onAbort } from "./scope.ts";

/** Tells one loop to look again. Wake-ups coalesce, and one that comes while the loop is busy is kept. */
export interface Wakeup {
  wake(): void;
  /** Resolves true when woken and false when the time is up; rejects with the signal's reason. */
  wait(signal: AbortSignal, timeoutMs?: number): Promise<boolean>;
}

export function createWakeup(clock: Clock): Wakeup {
  let pending = false;
  let waiter: (() => void) | undefined;

  return {
    wake() {
      if (waiter) waiter();
      else pending = true;
    },
    wait: (signal, timeoutMs = Infinity) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        if (pending) {
          pending = false;
          resolve(true);
          return;
        }
        const settle = (woken: boolean): void => {
          waiter = undefined;
          cancelTimer?.();
          detach();
          if (signal.aborted) reject(signal.reason);
          else resolve(woken);
        };
        const abort = (): void => settle(false);
        const cancelTimer = timeoutMs === Infinity ? undefined : clock.after(timeoutMs, abort);
        const detach = onAbort(signal, abort);
        waiter = () => settle(true);
      }),
  };
}
