import { expect, test } from "vitest";
import { cpuQuotaMicros, cpuShares } from "./cpu.ts";
import { podLimits, podRequests, qosClass } from "./resources.ts";
import { makeContainer, makePod } from "./testing/index.ts";

const asking = (name: string, cpu: string, restartPolicy?: string) =>
  makeContainer(name, { restartPolicy, resources: { requests: { cpu } } });

test("an init container runs beside only the sidecars before it", () => {
  const initContainers = [asking("early", "100m", "Always"), asking("init", "1"), asking("late", "200m", "Always")];
  expect(podRequests(makePod("p", { initContainers, containers: [asking("main", "300m")] }))).toEqual({ cpu: "1100m" });
  expect(podRequests(makePod("p", { initContainers, containers: [asking("main", "900m")] }))).toEqual({ cpu: "1200m" });
});

test("pod-level resources replace the containers' sum, and overhead makes no limit of its own", () => {
  const pod = makePod("p", {
    containers: [asking("main", "300m")],
    resources: { requests: { cpu: "1" }, limits: { memory: "1Gi" } },
    overhead: { cpu: "250m", memory: "512Mi" },
  });
  expect(podRequests(pod)).toEqual({ cpu: "1250m", memory: "512Mi" });
  expect(podLimits(pod)).toEqual({ memory: "1536Mi" });
});

test.each([
  ["BestEffort", { requests: { "example.com/gpu": "1", cpu: "0" } }],
  ["Burstable", { requests: { cpu: "1" }, limits: { cpu: "1" } }],
  ["Guaranteed", { requests: { cpu: "1", memory: "1Gi" }, limits: { cpu: "1000m", memory: "1024Mi" } }],
])("%s", (expected, resources) => {
  expect(qosClass(makePod("p", { containers: [makeContainer("main", { resources })] }))).toBe(expected);
  expect(qosClass(makePod("p", { resources }))).toBe(expected);
});

test("CPU settings stay within what the kernel accepts", () => {
  expect([0n, 100n, 1_000_000n].map(cpuShares)).toEqual([2n, 102n, 262_144n]);
  expect([0n, 1n, 250n].map((millicores) => cpuQuotaMicros(millicores, 100_000n))).toEqual([0n, 1000n, 25_000n]);
});
