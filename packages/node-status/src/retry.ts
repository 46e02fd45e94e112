import { createBackOff, messageOf, sleep, type Clock, type Logger, type Random } from "@kubelet-ts/base";
import { retryAfterMs } from "@kubelet-ts/kube-client";

export interface RetryOptions {
  /** Completes "Cannot ...". */
  what: string;
  /** Before jitter. The default is 5 s. */
  maxDelayMs?: number;
  /** The most of a `Retry-After` that is waited out. The default is all of it. */
  maxRetryAfterMs?: number;
  clock: Clock;
  random?: Random;
  logger: Logger;
}

/** Tries until it works, with a back-off. A cause is logged when it is new, not at every try. */
export async function retry<T>(
  { what, maxDelayMs = 5000, maxRetryAfterMs = Infinity, clock, random, logger }: RetryOptions,
  signal: AbortSignal,
  attempt: (isRetry: boolean) => Promise<T>,
): Promise<T> {
  const backOff = createBackOff({ initialMs: 200, maxMs: maxDelayMs, random });
  let lastProblem: string | undefined;
  for (;;) {
    try {
      return await attempt(lastProblem !== undefined);
    } catch (error) {
      signal.throwIfAborted();
      if (messageOf(error) !== lastProblem) logger.error(`Cannot ${what}; retrying`, error);
      lastProblem = messageOf(error);
      const askedMs = Math.min(retryAfterMs(error), maxRetryAfterMs);
      await sleep(clock, Math.max(backOff.nextMs(), askedMs), signal);
    }
  }
}
