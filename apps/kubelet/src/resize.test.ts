import { events, pods } from "@kubelet-ts/kube-client";
import type { Container } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createSimulatedNode } from "./testing/simulated-node.ts";

const KEY = { namespace: "default", name: "p" };
const sized = (request: string, limit: string) => ({
  requests: { cpu: "10m", memory: request },
  limits: { memory: limit },
});
const restartsForMemory = { resizePolicy: [{ resourceName: "memory", restartPolicy: "RestartContainer" }] };

async function setUp(fields: Partial<Container> = {}) {
  const node = createSimulatedNode(1);
  const { api, clock } = node;
  let agent = node.boot();
  onTestFinished(() => agent.crash());
  api.create(
    pods,
    makePod("p", { containers: [makeContainer("main", { resources: sized("1Ki", "64Mi"), ...fields })] }),
  );
  await clock.advance(5000);
  const status = () => api.get(pods, KEY)?.status;
  return {
    ...node,
    main: () => status()?.containerStatuses?.[0],
    progress: () => status()?.conditions?.find(({ type }) => type === "PodResizeInProgress"),
    completions: () => api.list(events).filter(({ reason }) => reason === "ResizeCompleted"),
    resize: (resources: Container["resources"]) =>
      api.patch(pods, KEY, { spec: { containers: [makeContainer("main", { resources, ...fields })] } }),
    async restart(meanwhile = () => {}) {
      await agent.crash();
      meanwhile();
      agent = node.boot();
    },
  };
}

test("a change of the memory request alone is a resize, and its end is announced once", async () => {
  const node = await setUp();
  node.resize(sized("2Ki", "64Mi"));
  await node.clock.advance(60_000);
  expect(node.main()).toMatchObject({ restartCount: 0, resources: sized("2Ki", "64Mi") });
  expect(node.progress()).toBeUndefined();
  expect(node.completions()).toMatchObject([{ count: 1, message: expect.stringContaining('"memory":"2Ki"') }]);
  expect(node.cri.requests("updatePodSandboxResources")).toHaveLength(1);
});

test("RestartContainer restarts once for a memory request, also one that changed while the agent was away", async () => {
  const node = await setUp(restartsForMemory);
  node.resize(sized("2Ki", "64Mi"));
  await node.clock.advance(60_000);
  await node.restart();
  await node.clock.advance(60_000);
  expect(node.main()?.restartCount).toBe(1);

  await node.restart(() => void node.resize(sized("3Ki", "64Mi")));
  await node.clock.advance(60_000);
  expect(node.main()).toMatchObject({ restartCount: 2, resources: sized("3Ki", "64Mi") });
});

test("resources that a plugin of the runtime has altered are left alone, also by the next agent", async () => {
  const node = await setUp(restartsForMemory);
  const containerId = node.cri.containers()[0]?.status.id;
  const altering = node.cri
    .client()
    .runtime.updateContainerResources({ containerId, linux: { memoryLimitInBytes: 2n ** 30n } });
  await node.clock.advance(1000);
  await altering;
  await node.restart();
  await node.clock.advance(60_000);
  expect([node.main()?.restartCount, node.progress()]).toEqual([0, undefined]);
});

test("a resize ends a crashing container's back-off", async () => {
  const node = await setUp({ command: ["sh", "-c", "exit 1"] });
  await node.clock.advance(200_000);
  const restarts = node.main()?.restartCount ?? 0;
  node.resize(sized("1Ki", "128Mi"));
  await node.clock.advance(3000);
  expect(node.main()?.restartCount).toBe(restarts + 1);
});

test("a memory limit below what is in use never reaches the runtime, and the status keeps the size in force", async () => {
  const node = await setUp();
  node.resize(sized("2Ki", "512Ki"));
  await node.clock.advance(30_000);
  await node.restart();
  await node.clock.advance(30_000);
  expect(node.cri.requests("updateContainerResources")).toEqual([]);
  expect(node.progress()).toMatchObject({ reason: "Error", message: expect.stringContaining("below current usage") });
  expect(node.main()).toMatchObject({ allocatedResources: { memory: "2Ki" }, resources: sized("1Ki", "64Mi") });
});

test("a pod cgroup that cannot shrink yet does not keep a container from restarting", async () => {
  const node = await setUp(restartsForMemory);
  const usage = `/sys/fs/cgroup/kubepods/burstable/pod${node.api.get(pods, KEY)?.metadata.uid}/memory.current`;
  node.host.put(usage, `${2 ** 25}\n`);
  node.resize(sized("1Ki", "16Mi"));
  await node.clock.advance(30_000);
  expect(node.main()).toMatchObject({ restartCount: 1, ready: true });
  expect(node.progress()?.message).toContain("pod memory limit (16777216)");

  node.host.put(usage, "0\n");
  await node.clock.advance(30_000);
  expect([node.progress(), node.completions().length]).toEqual([undefined, 1]);
});
