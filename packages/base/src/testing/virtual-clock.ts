import type { Clock } from "../clock.ts";
import { settle } from "../system/settle.ts";

/** Time that passes only when a test says so. Timers fire in order, and promises settle between them. */
export interface VirtualClock extends Clock {
  /** `advance(0)` only lets pending work settle. */
  advance(durationMs: number): Promise<void>;
  /** Advances until the condition holds, and throws if it does not within the limit (a minute by default). */
  advanceUntil(condition: () => boolean, limitMs?: number): Promise<void>;
  /** Advances until the promise settles, and gives its outcome. */
  drive<T>(promise: Promise<T>, limitMs?: number): Promise<T>;
  /** Moves the wall clock alone, as NTP does. */
  jump(offsetMs: number): void;
  pendingTimers(): number;
}

/** 2025-01-01T00:00:00Z. */
const DEFAULT_START_MS = 1_735_689_600_000;

export function createVirtualClock(startMs: number = DEFAULT_START_MS): VirtualClock {
  const timers: { dueMs: number; callback(): void }[] = [];
  let elapsedMs = 0;
  let wallOffsetMs = startMs;

  async function runTimers(durationMs: number, isDone: () => boolean): Promise<boolean> {
    const endMs = elapsedMs + durationMs;
    for (await settle(); !isDone(); await settle()) {
      const next = timers[0];
      if (!next || next.dueMs > endMs) {
        elapsedMs = endMs;
        return isDone();
      }
      timers.shift();
      elapsedMs = next.dueMs;
      next.callback();
    }
    return true;
  }

  async function advanceUntil(condition: () => boolean, limitMs = 60_000): Promise<void> {
    if (!(await runTimers(limitMs, condition))) throw new Error(`not within ${limitMs} ms: ${condition.toString()}`);
  }

  return {
    nowMs: () => wallOffsetMs + elapsedMs,
    monotonicMs: () => elapsedMs,
    after(delayMs, callback) {
      const timer = { dueMs: elapsedMs + Math.max(0, Math.ceil(delayMs)), callback };
      timers.splice(timers.findLastIndex((other) => other.dueMs <= timer.dueMs) + 1, 0, timer);
      return () => {
        const index = timers.indexOf(timer);
        if (index >= 0) timers.splice(index, 1);
      };
    },
    async advance(durationMs) {
      await runTimers(durationMs, () => false);
    },
    advanceUntil,
    async drive(promise, limitMs) {
      let settled = false;
      const mark = (): void => void (settled = true);
      promise.then(mark, mark);
      await advanceUntil(() => settled, limitMs);
      return promise;
    },
    jump(offsetMs) {
      wallOffsetMs += offsetMs;
    },
    pendingTimers: () => timers.length,
  };
}
