import { sleep, type Clock } from "./clock.ts";

export interface TokenBucketOptions {
  /** Zero or less means no limit, as in the kubelet's settings. */
  perSecond: number;
  burst: number;
  clock: Clock;
}

export interface TokenBucket {
  /** Takes a token if one is there now. */
  tryTake(): boolean;
  /** Waits for a token. Callers are served in order. */
  take(signal: AbortSignal): Promise<void>;
}

export function createTokenBucket({ perSecond, burst, clock }: TokenBucketOptions): TokenBucket {
  if (perSecond <= 0) return { tryTake: () => true, take: async (signal) => signal.throwIfAborted() };
  // Below zero, it counts the callers that are waiting.
  let tokens = burst;
  let refilledAtMs = clock.monotonicMs();

  function refill(): void {
    const nowMs = clock.monotonicMs();
    tokens = Math.min(burst, tokens + ((nowMs - refilledAtMs) * perSecond) / 1000);
    refilledAtMs = nowMs;
  }

  return {
    tryTake() {
      refill();
      if (tokens < 1) return false;
      tokens -= 1;
      return true;
    },
    async take(signal) {
      signal.throwIfAborted();
      refill();
      tokens -= 1;
      if (tokens >= 0) return;
      try {
        await sleep(clock, (-tokens * 1000) / perSecond, signal);
      } catch (error) {
        tokens += 1;
        throw error;
      }
    },
  };
}
