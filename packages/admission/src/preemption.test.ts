import { isCriticalPod, qosClass } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { planPreemption } from "./preemption.ts";
import { findShortages } from "./resources.ts";

const ALLOCATABLE = { cpu: "10", memory: "10", pods: "5" };
const shape = fc.record({
  cpu: fc.nat(5),
  memory: fc.nat(5),
  limited: fc.boolean(),
  critical: fc.nat(4).map((n) => n === 0),
});

function podOf(
  { cpu, memory, limited, critical }: { cpu: number; memory: number; limited: boolean; critical: boolean },
  index: number,
) {
  const requests = { cpu: `${cpu}`, memory: `${memory}` };
  const containers = [makeContainer("main", { resources: { requests, limits: limited ? requests : {} } })];
  return makePod(`p${index}`, { containers, priority: critical ? 2_000_000_000 : 0 });
}

test("victims make enough room, spare critical peers, and are Guaranteed only if the rest would not do", () => {
  fc.assert(
    fc.property(shape, fc.array(shape, { maxLength: 7 }), (own, others) => {
      const pod = podOf({ ...own, critical: true }, -1);
      const running = others.map(podOf);
      const fitsBeside = (pods: typeof running) => findShortages(pod, pods, ALLOCATABLE).length === 0;
      const plan = planPreemption(pod, running, findShortages(pod, running, ALLOCATABLE));

      expect(plan.kind === "possible").toBe(fitsBeside(running.filter(isCriticalPod)));
      if (plan.kind !== "possible") return;
      expect(fitsBeside(running.filter((each) => !plan.victims.includes(each)))).toBe(true);
      expect(plan.victims.filter(isCriticalPod)).toEqual([]);
      expect(plan.victims.length === 0).toBe(fitsBeside(running));
      const guaranteedSuffer = plan.victims.some((each) => qosClass(each) === "Guaranteed");
      expect(guaranteedSuffer).toBe(
        !fitsBeside(running.filter((each) => isCriticalPod(each) || qosClass(each) === "Guaranteed")),
      );
    }),
  );
});

test("of the pods that would each be enough, the smallest goes", () => {
  const running = [5, 2, 3].map((cpu, index) => podOf({ cpu, memory: 0, limited: false, critical: false }, index));
  const pod = podOf({ cpu: 2, memory: 0, limited: false, critical: true }, -1);
  expect(planPreemption(pod, running, findShortages(pod, running, ALLOCATABLE))).toEqual({
    kind: "possible",
    victims: [running[1]],
  });
});
