import { createBackOff, messageOf, sleep } from "@kubelet-ts/base";
import type { Context } from "./options.ts";

const RETRY = { initialMs: 1000, maxMs: 60_000 };

/** Runs work that is meant to last, again whenever it ends, until the signal aborts. Each new problem is logged once. */
export async function keepTrying(
  { clock, logger }: Context,
  complaint: string,
  work: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const backOff = createBackOff(RETRY);
  let lastProblem: string | undefined;
  while (!signal.aborted) {
    const startedAtMs = clock.monotonicMs();
    const problem = await work().then(() => undefined, messageOf);
    if (signal.aborted) return;
    if (problem !== undefined && problem !== lastProblem) logger.warn(complaint, { err: problem });
    lastProblem = problem;
    if (clock.monotonicMs() - startedAtMs > RETRY.maxMs) backOff.reset();
    await sleep(clock, backOff.nextMs(), signal).catch(() => {});
  }
}
