import type { V1Pod, V1PodCondition, V1ResourceRequirements } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  conditionOf,
  container,
  hasRestarted,
  idle,
  isReady,
  readNode,
  statusOf,
  test,
  fetchSummary,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { containerIdOf, limitsOf, MIB, resize, withShares } from "../harness/inspect.ts";

const sized = (cpu: number, memory: number): V1ResourceRequirements => ({
  requests: { cpu: `${cpu / 20}m`, memory: `${memory / 2}Mi` },
  limits: { cpu: `${cpu}m`, memory: `${memory}Mi` },
});

const isResizing = (pod: V1Pod): V1PodCondition | undefined =>
  conditionOf(pod, "PodResizePending") ?? conditionOf(pod, "PodResizeInProgress");

function runsWith(resources: V1ResourceRequirements, name?: string): (pod: V1Pod) => boolean {
  const same = (a: Record<string, string> = {}, b: Record<string, string> = {}): boolean =>
    a["cpu"] === b["cpu"] && a["memory"] === b["memory"];
  return (pod: V1Pod) => {
    const actual = statusOf(pod, name)?.resources;
    return (
      isReady(pod) &&
      !isResizing(pod) &&
      same(actual?.requests, resources.requests) &&
      same(actual?.limits, resources.limits)
    );
  };
}

/** The Go kubelet lowers a memory limit only once it has a figure for the pod and its container, some seconds in. */
async function untilMeasured(ns: TestNamespace, name: string, atLeastBytes = 0): Promise<void> {
  await until(
    `the memory use of ${name}`,
    async () => {
      const { pods } = await fetchSummary("?only_cpu_and_memory=true");
      const pod = pods.find(({ podRef }) => podRef.namespace === ns.name && podRef.name === name);
      return [pod, pod?.containers[0]].every((each) => (each?.memory?.["usageBytes"] ?? -1) >= atLeastBytes);
    },
    { intervalMs: 1000 },
  );
}

test("a resize changes the container's and the pod's cgroups in place, up and down", async ({ ns }) => {
  const before = await ns.start("p", { containers: [container(idle, { resources: sized(400, 64) })] });
  for (const [cpu, memory, shares] of [
    [800, 128, 40],
    [200, 48, 10],
  ] as const) {
    const resources = sized(cpu, memory);
    await resize(ns, "p", { main: resources });
    const pod = await ns.wait("p", runsWith(resources));
    const limits = { ...withShares(shares), cpuQuotaMicros: cpu * 100, memoryBytes: memory * MIB };
    expect(limitsOf(pod, "main")).toMatchObject(limits);
    expect(limitsOf(pod)).toMatchObject(limits);
    expect(statusOf(pod)).toMatchObject({
      containerID: statusOf(before)?.containerID,
      allocatedResources: resources.requests,
    });
    expect(pod.status?.observedGeneration).toBe(pod.metadata?.generation);
    const summary = {
      containers: [{ name: "main", resources: { limits: resources.limits, requests: resources.requests } }],
    };
    expect(await ns.event("p", "ResizeCompleted", new RegExp(`"${memory}Mi"},"requests`))).toMatchObject({
      type: "Normal",
      message: `Pod resize completed: ${JSON.stringify(summary)}`,
    });
  }
});

test("a resize can move resources between a pod's containers, and reaches a sidecar", async ({ ns }) => {
  const [small, large] = [sized(200, 48), sized(600, 96)];
  await ns.start("p", {
    initContainers: [container(idle, { name: "side", restartPolicy: "Always", resources: small })],
    containers: [container(idle, { name: "a", resources: small }), container(idle, { name: "b", resources: large })],
  });
  await resize(ns, "p", { a: large, b: small });
  await resize(ns, "p", { side: large }, "initContainers");
  const pod = await ns.wait("p", (version) => runsWith(large, "a")(version) && runsWith(large, "side")(version));
  expect(["side", "a", "b", undefined].map((name) => limitsOf(pod, name).memoryBytes / MIB)).toEqual([96, 96, 48, 240]);
  expect(["side", "a", "b"].map((name) => statusOf(pod, name)?.restartCount)).toEqual([0, 0, 0]);
});

test("resizePolicy RestartContainer restarts for that resource alone, also when only its request changes", async ({
  ns,
}) => {
  const resizePolicy = [{ resourceName: "memory", restartPolicy: "RestartContainer" }];
  const before = await ns.start("p", { containers: [container(idle, { resources: sized(400, 64), resizePolicy })] });
  await resize(ns, "p", { main: sized(600, 64) });
  expect(containerIdOf(await ns.wait("p", runsWith(sized(600, 64))))).toBe(containerIdOf(before));

  const resources = { ...sized(600, 64), requests: { cpu: "30m", memory: "40Mi" } };
  await resize(ns, "p", { main: resources });
  await ns.wait("p", (pod) => hasRestarted()(pod) && runsWith(resources)(pod));
  await ns.event("p", "Killing", /^Container main resize requires restart$/);

  await untilMeasured(ns, "p");
  await resize(ns, "p", { main: sized(600, 48) });
  const pod = await ns.wait("p", (version) => hasRestarted(2)(version) && runsWith(sized(600, 48))(version));
  expect([limitsOf(pod, "main").memoryBytes, limitsOf(pod).memoryBytes]).toEqual([48 * MIB, 48 * MIB]);
});

test("a resize of the memory request alone completes with no restart", async ({ ns }) => {
  const before = await ns.start("p", {
    containers: [container(idle, { resources: { requests: { memory: "16Mi" } } })],
  });
  const resources = { requests: { memory: "24Mi" } };
  await resize(ns, "p", { main: resources });
  expect(containerIdOf(await ns.wait("p", runsWith(resources)))).toBe(containerIdOf(before));
  await ns.event("p", "ResizeCompleted", /"24Mi"/);
});

test("a resize beyond the node is Infeasible, changes nothing, and can be taken back", async ({ ns }) => {
  const resources = { requests: { cpu: "10m" } };
  await ns.start("p", { containers: [container(idle, { resources })] });
  await resize(ns, "p", { main: { requests: { cpu: "9000" } } });
  const pod = await ns.wait("p", isResizing);
  const capacity = Number((await readNode()).status?.allocatable?.["cpu"]) * 1000;
  expect(conditionOf(pod, "PodResizePending")).toMatchObject({
    status: "True",
    reason: "Infeasible",
    message: `Node didn't have enough capacity: cpu, requested: 9000000, capacity: ${capacity}`,
    observedGeneration: 2,
  });
  expect(statusOf(pod)).toMatchObject({ allocatedResources: resources.requests, resources });
  expect(limitsOf(pod)).toMatchObject(withShares(10));

  await resize(ns, "p", { main: resources });
  await ns.wait("p", runsWith(resources));
});

test("a memory limit is not lowered below what is in use, until the use falls", async ({ ns }) => {
  const before = await ns.start("p", { containers: [container(idle, { resources: sized(800, 128) })] });
  await ns.sh("p", "dd if=/dev/zero of=/dev/shm/held bs=1M count=50");
  await untilMeasured(ns, "p", 50 * MIB);
  await resize(ns, "p", { main: sized(800, 32) });
  const stuck = await ns.nudging(
    "p",
    ns.wait("p", (pod) => conditionOf(pod, "PodResizeInProgress")?.reason === "Error"),
  );
  expect(conditionOf(stuck, "PodResizeInProgress")?.message).toMatch(
    /^cannot decrease memory limits: .*attempting to set container "main" memory limit \(33554432\) below current usage \(\d+\)/,
  );
  expect(statusOf(stuck)).toMatchObject({
    allocatedResources: { memory: "16Mi" },
    resources: { limits: { memory: "128Mi" } },
  });
  expect([limitsOf(stuck, "main").memoryBytes, limitsOf(stuck).memoryBytes]).toEqual([128 * MIB, 128 * MIB]);

  await ns.sh("p", "rm /dev/shm/held");
  const after = await ns.nudging("p", ns.wait("p", runsWith(sized(800, 32))));
  expect([containerIdOf(after), limitsOf(after).memoryBytes]).toEqual([containerIdOf(before), 32 * MIB]);
});
