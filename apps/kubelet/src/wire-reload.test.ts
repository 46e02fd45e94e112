import type { KubeletConfig } from "@kubelet-ts/config";
import { events, nodes, pods } from "@kubelet-ts/kube-client";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createSimulatedNode } from "./testing/simulated-node.ts";

async function setUp(settings: Partial<KubeletConfig> = {}) {
  const node = createSimulatedNode(1);
  const { api, clock } = node;
  node.host.now.makeDir("/var/lib/containerd");
  const agent = node.boot(settings);
  onTestFinished(agent.crash);
  await clock.advance(1000);
  const status = () => api.get(nodes, { name: "node" })?.status;
  return {
    ...node,
    reload: agent.reload,
    status,
    holds: (condition: string) => status()?.conditions?.find(({ type }) => type === condition)?.status === "True",
    isRunning: (name: string) => api.get(pods, { namespace: "default", name })?.status?.phase === "Running",
    refusal: () => api.list(events).find(({ reason }) => reason === "ConfigRefused")?.message,
  };
}

test("new thresholds bring pressure, and the Node's allocatable follows them", async () => {
  const { clock, reload, status, holds } = await setUp();
  expect(holds("DiskPressure")).toBe(false);
  reload({ evictionHard: { "memory.available": "1Gi", "nodefs.available": "80Gi" } });
  await clock.advance(1000);
  expect(status()?.allocatable).toMatchObject({ memory: "7Gi", "ephemeral-storage": "20Gi" });
  await clock.advanceUntil(() => holds("DiskPressure"), 11_000);
});

test.each([
  [{ evictionHard: { "memory.available": "9Gi" } }, "memory capacity of 8Gi"],
  [{ evictionHard: { "imagefs.available": "1Ti" } }, "imagefs.available is 1Ti, which is more than"],
  [{ evictionSoft: { "nodefs.available": "1Gi" } }, "evictionSoftGracePeriod"],
])("%j is refused, and neither a pod nor the agent ends", async (settings, cause) => {
  const { api, clock, reload, refusal, isRunning, status } = await setUp();
  const { allocatable } = status() ?? {};
  api.create(pods, makePod("before"));
  reload(settings);
  await clock.advance(30_000);
  api.create(pods, makePod("after"));
  await clock.advanceUntil(() => isRunning("before") && isRunning("after"));
  expect([refusal(), status()?.allocatable]).toEqual([expect.stringContaining(cause), allocatable]);
});

test("more parallel pulls free a pod from behind a slow pull at once", async () => {
  const { api, cri, clock, reload, isRunning } = await setUp();
  cri.publishImage("huge:1", { pullMs: 3_600_000 });
  api.create(pods, makePod("slow", { containers: [makeContainer("main", { image: "huge:1" })] }));
  await clock.advance(1000);
  api.create(pods, makePod("quick"));
  await clock.advance(5000);
  expect(isRunning("quick")).toBe(false);
  reload({ serializeImagePulls: false });
  await clock.advanceUntil(() => isRunning("quick"), 2000);
});

test("a new maximum age holds at the next collection of images", async () => {
  const { cri, clock, reload } = await setUp();
  cri.loadImage("unused:1");
  await clock.advance(601_000);
  expect(cri.requests("removeImage")).toEqual([]);
  reload({ imageMaximumGCAge: 180_000 });
  await clock.advanceUntil(() => cri.requests("removeImage").length === 1, 300_000);
});
