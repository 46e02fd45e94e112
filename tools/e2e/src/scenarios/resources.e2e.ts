import { readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { NodeV1Api, type V1Pod, type V1RuntimeClass } from "@kubernetes/client-node";
import { expect, type TestContext } from "vitest";
import { container, idle, isFinished, kubeConfig, run, statusOf, test } from "../harness/index.ts";
import { containerIdOf, limitsOf, MIB, withShares } from "../harness/inspect.ts";

async function createRuntimeClass(
  body: V1RuntimeClass,
  onTestFinished: TestContext["onTestFinished"],
): Promise<string> {
  const api = kubeConfig.makeApiClient(NodeV1Api);
  const name =
    (await api.createRuntimeClass({ body: { metadata: { generateName: "e2e-" }, ...body } })).metadata?.name ?? "";
  onTestFinished(async () => {
    await api.deleteRuntimeClass({ name });
  });
  return name;
}

/** A runtime may be set to give no container a lower score than its own. */
async function expectOomScore(pod: V1Pod, name: string, score: number): Promise<void> {
  const info = await run(["ctr", "--namespace=k8s.io", "containers", "info", "--spec", containerIdOf(pod, name)]);
  const floor = Number(readFileSync("/proc/self/oom_score_adj", "utf8"));
  expect([score, Math.max(score, floor)]).toContain(Number(/"oomScoreAdj": (-?\d+)/.exec(info)?.[1]));
}

test("a container gets CPU shares, quota and memory from its resources, and a pod the larger of its init and main needs", async ({
  ns,
}) => {
  const resources = { requests: { cpu: "20m", memory: "16Mi" }, limits: { cpu: "250m", memory: "64Mi" } };
  const pod = await ns.start("p", {
    initContainers: [
      container("true", { name: "init", resources: { ...resources, limits: { cpu: "300m", memory: "256Mi" } } }),
    ],
    containers: [
      container(idle, { resources }),
      container(idle, {
        name: "other",
        resources: { requests: { cpu: "1m" }, limits: { cpu: "150m", memory: "32Mi" } },
      }),
    ],
  });
  expect(limitsOf(pod, "main")).toMatchObject({
    ...withShares(20),
    cpuQuotaMicros: 25_000,
    cpuPeriodMicros: 100_000,
    memoryBytes: 64 * MIB,
  });
  expect(limitsOf(pod, "other")).toMatchObject(withShares(2));
  expect(limitsOf(pod)).toMatchObject({
    ...withShares(21),
    cpuQuotaMicros: 40_000,
    memoryBytes: 256 * MIB,
    pids: Infinity,
  });
  expect(statusOf(pod)).toMatchObject({ resources, allocatedResources: resources.requests });
});

test("a container that outgrows its memory limit is OOMKilled", async ({ ns }) => {
  const hog = container("sleep 2; exec dd if=/dev/zero of=/dev/null bs=200M count=9", {
    resources: { limits: { memory: "32Mi" } },
  });
  await ns.create("p", { restartPolicy: "Never", containers: [hog] });
  const pod = await ns.wait("p", isFinished);
  expect(pod.status?.phase).toBe("Failed");
  expect(statusOf(pod)?.state?.terminated).toMatchObject({ reason: "OOMKilled", exitCode: 137 });
});

test("the OOM score follows the QoS class and the memory request, and a sidecar's is no worse than its pod's", async ({
  ns,
}) => {
  const requested = Math.ceil(totalmem() / 50);
  const [bestEffort, guaranteed, burstable] = await Promise.all([
    ns.start("best-effort"),
    ns.start("guaranteed", {
      containers: [container(idle, { resources: { limits: { cpu: "100m", memory: "64Mi" } } })],
    }),
    ns.start("burstable", {
      initContainers: [container(idle, { name: "side", restartPolicy: "Always" })],
      containers: [container(idle, { resources: { requests: { memory: String(requested) } } })],
    }),
  ]);
  await expectOomScore(bestEffort, "main", 1000);
  await expectOomScore(guaranteed, "main", -997);
  await expectOomScore(burstable, "main", 980);
  await expectOomScore(burstable, "side", 980);
  expect(limitsOf(bestEffort)).toMatchObject({ ...withShares(2), cpuQuotaMicros: Infinity, memoryBytes: Infinity });
});

test("pod-level resources set the QoS class and the pod's cgroup, and limit containers that have no limit of their own", async ({
  ns,
}) => {
  const amounts = { cpu: "100m", memory: "96Mi" };
  const pod = await ns.start("p", {
    resources: { requests: amounts, limits: amounts },
    containers: [container(), container(idle, { name: "own", resources: { limits: { memory: "32Mi" } } })],
  });
  expect(pod.status?.qosClass).toBe("Guaranteed");
  expect(limitsOf(pod)).toMatchObject({ ...withShares(102), cpuQuotaMicros: 10_000, memoryBytes: 96 * MIB });
  expect(limitsOf(pod, "main")).toMatchObject({ ...withShares(102), cpuQuotaMicros: 10_000, memoryBytes: 96 * MIB });
  expect(limitsOf(pod, "own")).toMatchObject({ cpuQuotaMicros: 10_000, memoryBytes: 32 * MIB });
});

test("a RuntimeClass's overhead is added to the pod's cgroup, and not to its container's", async ({
  ns,
  onTestFinished,
}) => {
  const overhead = { podFixed: { cpu: "10m", memory: "32Mi" } };
  const runtimeClassName = await createRuntimeClass({ handler: "runc", overhead }, onTestFinished);
  const resources = { requests: { cpu: "10m" }, limits: { cpu: "200m", memory: "64Mi" } };
  const pod = await ns.start("p", { runtimeClassName, containers: [container(idle, { resources })] });
  expect(limitsOf(pod)).toMatchObject({ ...withShares(20), cpuQuotaMicros: 21_000, memoryBytes: 96 * MIB });
  expect(limitsOf(pod, "main")).toMatchObject({ ...withShares(10), cpuQuotaMicros: 20_000, memoryBytes: 64 * MIB });
});

test("a RuntimeClass whose handler the runtime lacks holds the pod back with FailedCreatePodSandBox", async ({
  ns,
  onTestFinished,
}) => {
  await ns.create("p", { runtimeClassName: await createRuntimeClass({ handler: "absent" }, onTestFinished) });
  const event = await ns.event(
    "p",
    "FailedCreatePodSandBox",
    /^Failed to create pod sandbox: rpc error: code = \w+ desc = .*"absent"/,
  );
  expect(event.type).toBe("Warning");
  const pod = await ns.wait("p", statusOf);
  expect([pod.status?.phase, statusOf(pod)?.state?.waiting?.reason]).toEqual(["Pending", "ContainerCreating"]);
});
