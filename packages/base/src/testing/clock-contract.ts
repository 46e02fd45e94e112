import assert from "node:assert/strict";
import { sleep, type Clock } from "../clock.ts";
import type { Random } from "../random.ts";
import type { ContractCase } from "./contract.ts";

const forever = (): AbortSignal => new AbortController().signal;

export const clockContract: readonly ContractCase<Clock>[] = [
  {
    name: "timers that are due have fired, and none synchronously",
    async run(clock) {
      const fired: number[] = [];
      for (const delayMs of [2, 0]) clock.after(delayMs, () => fired.push(delayMs));
      assert.equal(fired.length, 0);
      await sleep(clock, 2, forever());
      assert.deepEqual(
        fired.toSorted((a, b) => a - b),
        [0, 2],
      );
    },
  },
  {
    name: "a cancelled timer does not fire, and neither does one beyond 2^31 ms",
    async run(clock) {
      const fired: string[] = [];
      clock.after(0, () => fired.push("cancelled"))();
      const cancel = clock.after(2 ** 31 + 5, () => fired.push("distant"));
      await sleep(clock, 2, forever());
      cancel();
      assert.deepEqual(fired, []);
    },
  },
  {
    name: "monotonic time moves forward across a timer",
    async run(clock) {
      const beforeMs = clock.monotonicMs();
      await sleep(clock, 2, forever());
      assert.ok(clock.monotonicMs() > beforeMs);
    },
  },
];

export const randomContract: readonly ContractCase<Random>[] = [
  {
    name: "fractions lie in [0, 1) and vary",
    async run(random) {
      const fractions = Array.from({ length: 100 }, () => random.fraction());
      assert.ok(fractions.every((fraction) => fraction >= 0 && fraction < 1));
      assert.ok(new Set(fractions).size > 90);
    },
  },
  {
    name: "bytes have the asked length and vary",
    async run(random) {
      assert.equal(random.bytes(100).length, 100);
      assert.notDeepEqual(random.bytes(16), random.bytes(16));
    },
  },
];
