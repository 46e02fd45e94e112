import { expect, test } from "vitest";
import { CHECKS } from "./checks/check.ts";
import { PLANTED_BUGS, type PlantedBug } from "./planted-bugs.ts";
import { simulate } from "./simulate.ts";

const MAX_SEEDS = 100;

/** Any change to the agent shifts what a seed does, so none is pinned: the search stops at the first that shows the bug. */
async function isCaught({ bug, caughtBy, saying }: PlantedBug) {
  for (let seed = 1; seed <= MAX_SEEDS; seed++) {
    const { violations } = await simulate(seed, { bug });
    if (violations.some(({ check, message }) => check === caughtBy && saying.test(message))) return true;
  }
  return false;
}

test.each(PLANTED_BUGS)("$caughtBy catches an agent that $does", { timeout: 300_000 }, async (planted) => {
  expect(await isCaught(planted)).toBe(true);
});

test("every check has a planted bug", () => {
  expect(new Set(PLANTED_BUGS.map(({ caughtBy }) => caughtBy))).toEqual(new Set(CHECKS));
});
