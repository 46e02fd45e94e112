import { makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { criticalLast, planStages, totalSeconds } from "./stages.ts";

const podsAt = (priorities: (number | undefined)[]) => priorities.map((priority, n) => makePod(`p${n}`, { priority }));
const period = (priority: number) => ({ priority, shutdownGracePeriodSeconds: 10 });

test("a pod takes the period at or below its priority, or else the lowest", () => {
  const stages = planStages([1000, 0, 10, 100].map(period), podsAt([-5, undefined, 9, 100, 999, 2e9]));
  expect(stages.map(({ priority, pods }) => [priority, pods.map(({ spec }) => spec.priority)])).toEqual([
    [0, [-5, undefined, 9]],
    [100, [100, 999]],
    [1000, [2e9]],
  ]);
});

test("the critical pods' period is a part of the whole, in whole seconds", () => {
  expect(criticalLast(30_500, 10_000)).toEqual([
    { priority: 0, shutdownGracePeriodSeconds: 20 },
    { priority: 2_000_000_000, shutdownGracePeriodSeconds: 10 },
  ]);
  expect(totalSeconds(criticalLast(30_000, 0))).toBe(30);
});

test("every pod ends once, and never after a stage with a pod of a higher priority", () => {
  const priority = fc.integer({ min: -5, max: 5 });
  fc.assert(
    fc.property(fc.array(priority, { minLength: 1 }), fc.array(priority), (listed, ofPods) => {
      const stages = planStages(listed.map(period), podsAt(ofPods));
      const inOrder = stages.flatMap(({ pods }) => pods.map(({ spec }) => spec.priority ?? 0).sort((a, b) => a - b));
      expect(inOrder).toEqual(ofPods.toSorted((a, b) => a - b));
    }),
  );
});
