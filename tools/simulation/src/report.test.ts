import { expect, test } from "vitest";
import { FAULTS } from "./faults/faults.ts";
import { createReport, describeFailure } from "./report.ts";
import type { Outcome } from "./simulate.ts";

const passed: Outcome = { seed: 1, violations: [], fired: new Map([["disk: full", 2]]), digest: "", virtualMs: 60_000 };
const failed: Outcome = {
  ...passed,
  seed: 42,
  violations: [{ check: "converges", message: "p-1 is Pending", atMs: 1500 }],
};

test("a report adds up the faults of its seeds, and names those that never fired", () => {
  const report = createReport();
  report.add(passed);
  report.add(failed);
  expect(report.format()).toContain("4  disk: full\n");
  expect(report.format()).toContain("1 of 2 seeds passed, in 2 virtual minutes");
  expect(report.neverFired()).toEqual(FAULTS.filter((fault) => fault !== "disk: full"));
});

test("a failure names its seed and the command that replays it", () => {
  expect(describeFailure(failed)).toBe(
    "seed 42 fails converges at 1.5 s: p-1 is Pending\n  replay it with: ./dev simulate --seed 42 --trace",
  );
});
