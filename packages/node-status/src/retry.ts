import { createBackOff, messageOf, sleep, type Clock, type Logger, type Random } from "@kubelet-ts/base";

export interface RetryOptions {
  /** Completes "Cannot ...". */
  what: string;
  /** Before jitter. The default is 5 s. */
  maxDelayMs?: number;
  clock: Clock;
  random?: Random;
  logger: Logger;
}

/** Tries until it works, with a back-off. A cause is logged when it is new, not at every try. */
export async function retry<T>(
  { what, maxDelayMs = 5000, clock, random, logger }: RetryOptions,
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
      await sleep(clock, backOff.nextMs(), signal);
    }
  }
}
