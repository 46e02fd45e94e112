import { codeOf, messageOf, sleep, type Service } from "@kubelet-ts/base";
import type { Context } from "./options.ts";
import { INVALID_THRESHOLD } from "./thresholds.ts";

/** No event tells of a filling disk, or of process ids that run out. */
export const PERIOD_MS = 10_000;
export const MIN_PERIOD_MS = 250;
/** A look may well fail because of the very shortage that it is to find. */
const RETRY_MS = 1000;

/** Gives the time to wait before the next one. */
type Check = (signal: AbortSignal) => Promise<number>;

/** A failure is logged, once while it lasts. Only a threshold that the machine can never meet is a fault. */
export function tolerant({ logger }: Context, check: Check): Check {
  let lastFailure: string | undefined;
  return async (signal) => {
    try {
      const pauseMs = await check(signal);
      lastFailure = undefined;
      return pauseMs;
    } catch (error) {
      signal.throwIfAborted();
      if (codeOf(error) === INVALID_THRESHOLD) throw error;
      if (messageOf(error) !== lastFailure) logger.error("Could not check for node pressure", error);
      lastFailure = messageOf(error);
      return RETRY_MS;
    }
  };
}

export function repeating(context: Context, check: Check): Service {
  const safely = tolerant(context, check);
  return {
    async run(signal) {
      for (;;) await sleep(context.clock, await safely(signal), signal);
    },
  };
}
