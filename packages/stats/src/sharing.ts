import { messageOf, sleep } from "@kubelet-ts/base";
import type { Context } from "./options.ts";
import type { Timed } from "./readings.ts";

/** Callers get the same result while the work runs and for a while after. Then it is dropped, to free its memory. */
export function shared<T>(
  { tasks, clock }: Pick<Context, "tasks" | "clock">,
  keepMs: number,
  work: (signal: AbortSignal) => Promise<T>,
): () => Promise<T> {
  let current: Promise<T> | undefined;
  return () =>
    (current ??= new Promise<T>((resolve, reject) => {
      tasks.spawn(async (signal) => {
        try {
          resolve(await work(signal));
          await sleep(clock, keepMs, signal);
        } catch (error) {
          reject(error);
        }
        current = undefined;
      });
    }));
}

/**
 * Gives the last result for a key, after measuring again if that is too old. Undefined if there is none. A
 * measurement is waited for briefly, or for `patienceMs`.
 */
export type Measurements<Value> = (
  key: string,
  maxAgeMs: number,
  patienceMs?: number,
) => Promise<Timed<Value> | undefined>;

interface Entry<Value> {
  last?: Timed<Value>;
  /** While a measurement runs: resolves when it ends, or has been waited for long enough. */
  waiting?: Promise<void>;
  /** Likewise, however long it takes. */
  running?: Promise<void>;
  endedAtMs?: number;
  askedAtMs: number;
}

/** A longer measurement goes on in the background, and a later caller gets its result. */
const PATIENCE_MS = 1500;
const RETRY_MS = 5000;
const FORGET_AFTER_MS = 600_000;

/** For what can be slow or can hang: a walk over a disk, or a question to the runtime. One runs at a time for a key. */
export function createMeasurements<Value>(
  { tasks, clock, logger }: Pick<Context, "tasks" | "clock" | "logger">,
  measure: (key: string, signal: AbortSignal) => Promise<Value>,
): Measurements<Value> {
  const entries = new Map<string, Entry<Value>>();
  let sweptAtMs = clock.monotonicMs();

  function forgetUnasked(nowMs: number): void {
    sweptAtMs = nowMs;
    for (const [key, { waiting, askedAtMs }] of entries) {
      if (!waiting && nowMs - askedAtMs > FORGET_AFTER_MS) entries.delete(key);
    }
  }

  const within = (patienceMs: number, running: Promise<void>): Promise<void> =>
    new Promise((resolve) => {
      const cancel = clock.after(patienceMs, resolve);
      void running.then(cancel).then(resolve);
    });

  function start(key: string, entry: Entry<Value>): Promise<void> {
    entry.running = new Promise((resolve) => {
      tasks.spawn(async (signal) => {
        entry.last = await measure(key, signal).then(
          (value) => ({ value, atMs: clock.nowMs() }),
          (error: unknown): undefined => {
            logger.debug(2, "Failed to measure", { what: key, err: messageOf(error) });
          },
        );
        entry.endedAtMs = clock.monotonicMs();
        entry.waiting = entry.running = undefined;
        resolve();
      });
    });
    return within(PATIENCE_MS, entry.running);
  }

  return async (key, maxAgeMs, patienceMs) => {
    const nowMs = clock.monotonicMs();
    const entry = entries.get(key) ?? { askedAtMs: nowMs };
    entries.set(key, entry);
    entry.askedAtMs = nowMs;
    if (nowMs - sweptAtMs > FORGET_AFTER_MS) forgetUnasked(nowMs);
    const goodForMs = entry.last ? maxAgeMs : Math.min(maxAgeMs, RETRY_MS);
    if (entry.endedAtMs === undefined || nowMs - entry.endedAtMs >= goodForMs) entry.waiting ??= start(key, entry);
    await (patienceMs && entry.running ? within(patienceMs, entry.running) : entry.waiting);
    return entry.last;
  };
}
