import { createTasks, sleep } from "@kubelet-ts/base";
import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createPullQueue } from "./pull-queue.ts";

const PULL_MS = 100;

interface Ask {
  key: string;
  early: boolean;
  atMs: number;
}

/** When each ask was served, and the most pulls that ever ran at once. */
async function simulate(slots: number, asks: readonly Ask[]) {
  const [clock, tasks] = [createVirtualClock(), createTasks()];
  const running = start(tasks);
  const queue = createPullQueue({ limits: () => ({ slots, perSecond: 0, burst: 0 }), tasks, clock });
  const { signal } = new AbortController();
  let [active, peak] = [0, 0];
  async function pull(shared: AbortSignal) {
    peak = Math.max(peak, (active += 1));
    await sleep(clock, PULL_MS, shared).catch(() => {});
    active -= 1;
    return shared.aborted
      ? ({ kind: "failed", message: "" } as const)
      : ({ kind: "pulled", imageRef: "", durationMs: 0 } as const);
  }
  const served = asks.map(async ({ key, early, atMs }) => {
    await sleep(clock, atMs, signal);
    expect((await queue.request({ key, early, fresh: false, pull }, signal)).kind).toBe("pulled");
    return clock.monotonicMs();
  });
  const servedAtMs = await clock.drive(Promise.all(served));
  await running.stop();
  return { servedAtMs, peak };
}

test("early pulls all finish, within the slots, and never change when the others do", async () => {
  const asks = (early: boolean, ...keys: string[]) =>
    fc.array(fc.record({ key: fc.constantFrom(...keys), early: fc.constant(early), atMs: fc.nat(400) }), {
      maxLength: 5,
    });
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 3 }),
      asks(false, "a", "b", "c", "d"),
      asks(true, "x", "y", "z"),
      async (slots, awaited, early) => {
        const [alone, mixed] = [await simulate(slots, awaited), await simulate(slots, [...awaited, ...early])];
        expect(mixed.peak).toBeLessThanOrEqual(slots);
        expect(mixed.servedAtMs.slice(0, awaited.length)).toEqual(alone.servedAtMs);
      },
    ),
  );
});
