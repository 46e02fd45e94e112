import { jittered, type Random } from "./random.ts";

export interface BackOffOptions {
  initialMs: number;
  maxMs: number;
  /** With it, each delay is lengthened by up to a half. */
  random?: Random;
}

/** Delays that double up to a limit. */
export interface BackOff {
  nextMs(): number;
  reset(): void;
}

export function createBackOff({ initialMs, maxMs, random }: BackOffOptions): BackOff {
  let lastMs = 0;
  return {
    nextMs() {
      lastMs = Math.min(lastMs === 0 ? initialMs : lastMs * 2, maxMs);
      return random ? jittered(random, lastMs, 0.5) : lastMs;
    },
    reset() {
      lastMs = 0;
    },
  };
}
