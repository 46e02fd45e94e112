import { untilAborted, type Clock } from "@kubelet-ts/base";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import { expect, test } from "vitest";
import { withFairTimeout } from "./deadline.ts";

/** How long a timeout of a second lasts when the first timers fire late by these amounts. */
async function lastsMs(latenessesMs: number[]) {
  const clock = createVirtualClock();
  const late: Clock = { ...clock, after: (delayMs, call) => clock.after(delayMs + (latenessesMs.shift() ?? 0), call) };
  await clock.drive(withFairTimeout(late, 1000, new AbortController().signal, untilAborted));
  return clock.monotonicMs();
}

test("a timeout is exact while the event loop runs", async () => {
  expect(await lastsMs([])).toBe(1000);
});

test("a stall uses up none of the time, whether or not it spans the deadline", async () => {
  expect(await lastsMs([700])).toBe(950 + 1000);
  expect(await lastsMs([0, 0, 0, 5000])).toBe(6000 + 250);
});

test("a timeout still ends on a machine that is always late", async () => {
  expect(await lastsMs(Array(1000).fill(100))).toBeLessThan(20_000);
});
