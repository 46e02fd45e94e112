import { expect, test } from "vitest";
import { FIXED_SEEDS, readChoices } from "./arguments.ts";

test.each([
  [[], { first: 1, count: FIXED_SEEDS, trace: false }],
  [["--seed", "42", "--trace"], { first: 42, count: 1, trace: true }],
  [["--seed=500", "--count=10000"], { first: 500, count: 10_000, trace: false }],
])("%j", (args, choices) => {
  expect(readChoices(args)).toEqual(choices);
});

test.each(["--seed=x", "--seed=1.5", "--seed=", "--seed=-1", "--count=0"])("%s is refused", (argument) => {
  expect(() => readChoices([argument])).toThrow(/must be a whole number/);
});
