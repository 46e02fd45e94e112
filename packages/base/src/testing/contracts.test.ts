import { describe, expect, test } from "vitest";
import { systemClock, systemRandom } from "../index.ts";
import { clockContract, createSeededRandom, createVirtualClock, randomContract } from "./index.ts";

describe.each(clockContract)("$name", (rule) => {
  test("system clock", () => rule.run(systemClock));
  test("virtual clock", () => {
    const clock = createVirtualClock();
    return clock.drive(rule.run(clock));
  });
});

describe.each(randomContract)("$name", (rule) => {
  test("system", () => rule.run(systemRandom));
  test("seeded", () => rule.run(createSeededRandom(1)));
});

test("a seed repeats its sequence", () => {
  expect(createSeededRandom(7).bytes(40)).toEqual(createSeededRandom(7).bytes(40));
});
