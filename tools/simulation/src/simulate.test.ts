import { expect, test } from "vitest";
import { FIXED_SEEDS } from "./arguments.ts";
import { createReport, describeFailure } from "./report.ts";
import { simulate } from "./simulate.ts";

test("the fixed seeds pass, and every fault fires in them", { timeout: 600_000 }, async () => {
  const report = createReport();
  const failures: string[] = [];
  for (let seed = 1; seed <= FIXED_SEEDS; seed++) {
    const outcome = await simulate(seed);
    report.add(outcome);
    if (outcome.violations.length > 0) failures.push(describeFailure(outcome));
  }
  console.log(report.format());
  expect(failures).toEqual([]);
  expect(report.neverFired()).toEqual([]);
});

test("a seed replays exactly, whatever ran before it and whether or not it is traced", async () => {
  const traced = async (seed: number) => {
    const lines: string[] = [];
    return { outcome: await simulate(seed, { trace: (line) => lines.push(line) }), lines };
  };
  const [first, other, again] = [await traced(7), await traced(8), await traced(7)];
  expect(again).toEqual(first);
  expect(await simulate(7)).toEqual(first.outcome);
  expect(other.outcome.digest).not.toBe(first.outcome.digest);
});
