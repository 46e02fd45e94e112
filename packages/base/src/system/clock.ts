import type { Clock } from "../clock.ts";

/** Node fires a longer timer at once, so a long delay is taken in laps. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  nowMs: () => Date.now(),
  monotonicMs: () => performance.now(),
  after(delayMs, callback) {
    let timer: NodeJS.Timeout;
    const lap = (leftMs: number): void => {
      timer =
        leftMs > LONGEST_TIMER_MS
          ? setTimeout(lap, LONGEST_TIMER_MS, leftMs - LONGEST_TIMER_MS)
          : setTimeout(callback, Math.max(0, Math.ceil(leftMs)));
    };
    lap(delayMs);
    return () => clearTimeout(timer);
  },
};
