import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "./duration.ts";

test.each([
  ["0s", 0],
  ["100ms", 100],
  ["1.5s", 1500],
  ["2m40s", 160_000],
  ["5m0s", 300_000],
  ["4h0m0s", 14_400_000],
  ["-1m0s", -60_000],
  ["250µs", 0.25],
])("%s is %d ms both ways", (text, durationMs) => {
  expect(parseDuration(text)).toBe(durationMs);
  expect(formatDuration(durationMs)).toBe(text);
});

test.each(["", "10", "s", "1d", "1 s", "1s!", "--1s"])("%j is not a duration", (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test("whole milliseconds survive a round trip", () => {
  fc.assert(fc.property(fc.integer(), (durationMs) => parseDuration(formatDuration(durationMs)) === durationMs));
});
