import { expect, test } from "vitest";
import { createBackOff, createLimiter, createTokenBucket, createWakeup, sleep } from "./index.ts";
import { createVirtualClock } from "./testing/index.ts";

const signal = new AbortController().signal;

test("back-off doubles up to its limit, and starts over after a reset", () => {
  const backOff = createBackOff({ initialMs: 100, maxMs: 350 });
  expect([1, 2, 3, 4].map(backOff.nextMs)).toEqual([100, 200, 350, 350]);
  backOff.reset();
  expect(backOff.nextMs()).toBe(100);
});

test("a token bucket gives its burst at once and the rest at its rate", async () => {
  const clock = createVirtualClock();
  const bucket = createTokenBucket({ perSecond: 10, burst: 2, clock });
  const takes = [1, 2, 3, 4].map(() => bucket.take(signal).then(clock.monotonicMs));
  expect(bucket.tryTake()).toBe(false);
  expect(await clock.drive(Promise.all(takes))).toEqual([0, 0, 100, 200]);
});

test("a limiter serves the lowest rank first, and a hung call gives up its slot", async () => {
  const clock = createVirtualClock();
  const limiter = createLimiter({ slots: 1, maxHoldMs: 1000, clock });
  const began: string[] = [];
  const run = (name: string, rank: number, takesMs: number) =>
    limiter.run(
      signal,
      () => {
        began.push(`${name} at ${clock.monotonicMs()}`);
        return sleep(clock, takesMs, signal);
      },
      rank,
    );
  await clock.drive(Promise.all([run("hung", 0, 50_000), run("late", 9, 10), run("early", 1, 10)]));
  expect(began).toEqual(["hung at 0", "early at 1000", "late at 1010"]);
});

test("a cancelled waiter leaves the limiter's queue", async () => {
  const clock = createVirtualClock();
  const limiter = createLimiter({ slots: 1, maxHoldMs: 1000, clock });
  const impatient = new AbortController();
  const first = limiter.run(signal, () => sleep(clock, 10, signal));
  const cancelled = limiter.run(impatient.signal, async () => "ran").catch(() => "cancelled");
  const last = limiter.run(signal, async () => clock.monotonicMs());
  impatient.abort();
  expect(await clock.drive(Promise.all([first, cancelled, last]))).toEqual([undefined, "cancelled", 10]);
});

test("wake-ups that come while the loop is busy are kept, as one", async () => {
  const clock = createVirtualClock();
  const wakeup = createWakeup(clock);
  wakeup.wake();
  wakeup.wake();
  expect(await wakeup.wait(signal, 100)).toBe(true);
  expect(await clock.drive(wakeup.wait(signal, 100))).toBe(false);
});
