import type { Clock } from "./clock.ts";
import { onAbort } from "./scope.ts";

export interface LimiterOptions {
  slots: number;
  /** Work that runs longer gives up its slot and goes on, so that a hung call holds nobody up. */
  maxHoldMs: number;
  clock: Clock;
}

/** Bounds how much work runs at once, for throughput. */
export interface Limiter {
  /** The lowest `rank` goes first, and equal ranks in order of arrival. */
  run<T>(signal: AbortSignal, work: () => Promise<T>, rank?: number): Promise<T>;
}

export function createLimiter({ slots, maxHoldMs, clock }: LimiterOptions): Limiter {
  const queue: { rank: number; admit(): void }[] = [];
  let free = slots;

  function acquire(signal: AbortSignal, rank: number): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (free > 0) {
        free -= 1;
        resolve();
        return;
      }
      const waiter = {
        rank,
        admit(): void {
          detach();
          resolve();
        },
      };
      queue.splice(queue.findLastIndex((other) => other.rank <= rank) + 1, 0, waiter);
      const detach = onAbort(signal, () => {
        queue.splice(queue.indexOf(waiter), 1);
        reject(signal.reason);
      });
    });
  }

  return {
    async run(signal, work, rank = 0) {
      await acquire(signal, rank);
      let held = true;
      const release = (): void => {
        if (!held) return;
        held = false;
        const next = queue.shift();
        if (next) next.admit();
        else free += 1;
      };
      const cancelTimer = clock.after(maxHoldMs, release);
      try {
        return await work();
      } finally {
        cancelTimer();
        release();
      }
    },
  };
}
