import { createVirtualClock } from "@kubelet-ts/base/testing";
import { expect, test } from "vitest";
import { createTurnstile } from "./turnstile.ts";

test("a turn lets a few through, and the rest follow in order, a few for each turn", async () => {
  const turns: (() => void)[] = [];
  const takeTurn = createTurnstile({ ...createVirtualClock(), after: (_, turn) => (turns.push(turn), () => {}) }, 2);
  const passed: number[] = [];
  const arrive = (id: number) => void takeTurn().then(() => passed.push(id));
  const nextTurn = async () => turns.shift()?.();

  [1, 2, 3, 4, 5].forEach(arrive);
  await Promise.resolve();
  expect(passed).toEqual([1, 2]);
  await nextTurn();
  arrive(6);
  await Promise.resolve();
  expect(passed).toEqual([1, 2, 3, 4]);
  await nextTurn();
  expect(passed).toEqual([1, 2, 3, 4, 5, 6]);
  await nextTurn();
  expect(turns).toEqual([]);
});
