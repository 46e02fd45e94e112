import { sleep, type Clock } from "@kubelet-ts/base";
import type { Timed } from "./readings.ts";
import type { Subject } from "./subjects.ts";

/** Several periods of the scheduler's quota, so that a throttled container does not look idle. */
const MIN_WINDOW_MS = 500;
/** An average over more than this is not the present rate. It lets a scrape every minute go without a wait. */
const MAX_WINDOW_MS = 90_000;

export type Counters = ReadonlyMap<Subject, Timed<bigint>>;

/** Nanocores for each subject. It must be given each sample, so that the next has something to compare with. */
export type RateMeter = (
  counters: Counters,
  readAgain: (subjects: Subject[]) => Promise<Counters>,
  signal: AbortSignal,
) => () => Promise<Map<Subject, number>>;

function nanoCores(before: Timed<bigint> | undefined, after: Timed<bigint>): number | undefined {
  if (!before || after.value < before.value) return undefined;
  const windowMs = after.atMs - before.atMs;
  // The lower bound allows for a timer that fires early.
  if (windowMs < MIN_WINDOW_MS / 2 || windowMs > MAX_WINDOW_MS) return undefined;
  return Math.round((Number(after.value - before.value) * 1000) / windowMs);
}

const keyOf = ({ id, cgroup }: Subject): string | undefined => id ?? cgroup;

export function createRateMeter(clock: Clock): RateMeter {
  let previous = new Map<string | undefined, Timed<bigint>>();

  return (counters, readAgain, signal) => {
    const rates = new Map<Subject, number>();
    for (const [subject, counter] of counters) {
      const rate = nanoCores(previous.get(keyOf(subject)), counter);
      if (rate !== undefined) rates.set(subject, rate);
    }
    previous = new Map([...counters].map(([subject, counter]) => [keyOf(subject), counter]));
    previous.delete(undefined);
    const readyAtMs = clock.monotonicMs() + MIN_WINDOW_MS;

    return async () => {
      const unknown = [...counters.keys()].filter((subject) => !rates.has(subject));
      if (unknown.length === 0) return rates;
      await sleep(clock, Math.max(0, readyAtMs - clock.monotonicMs()), signal);
      for (const [subject, counter] of await readAgain(unknown)) {
        const rate = nanoCores(counters.get(subject), counter);
        if (rate !== undefined) rates.set(subject, rate);
      }
      return rates;
    };
  };
}
