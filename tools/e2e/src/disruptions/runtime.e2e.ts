import type { V1NodeCondition } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  differs,
  isHealthy,
  isReady,
  nodeCondition,
  nodeEvents,
  runtimeIds,
  statusOf,
  test,
  until,
} from "../harness/index.ts";

function nodeBecomes(status: "True" | "False", timeoutMs?: number): Promise<V1NodeCondition> {
  const look = async (): Promise<V1NodeCondition | false> => {
    const ready = await nodeCondition("Ready");
    return ready?.status === status && ready;
  };
  return until(`the Node's Ready condition to be ${status}`, look, { timeoutMs, intervalMs: 500 });
}

// The Go kubelet would otherwise add up to ten seconds to each change.
const quickStatus = { config: { nodeStatusUpdateFrequency: "1s" } };

test("until the network is ready, only host-network pods start", async ({ ns, node }) => {
  await node.restartKubelet(quickStatus);
  node.removeCniConfig();
  const notReady = await nodeBecomes("False");
  expect(notReady.reason).toBe("KubeletNotReady");
  expect(notReady.message).toMatch(
    /container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady/,
  );
  expect(await isHealthy()).toBe(true);

  await ns.create("app");
  await ns.start("cni-installer", { hostNetwork: true });
  await ns.event("app", "NetworkNotReady", /^network is not ready/);
  expect(await runtimeIds(ns, "app")).toEqual([]);

  node.writeCniConfig();
  await Promise.all([nodeBecomes("True"), ns.wait("app")]);
  await until("the Node's events", async () => {
    const reasons = (await nodeEvents()).map(({ reason }) => reason);
    return reasons.includes("NodeNotReady") && reasons.includes("NodeReady");
  });
});

test("a runtime that is down makes the Node NotReady, and its return restarts no container", async ({ ns, node }) => {
  await node.restartKubelet(quickStatus);
  const before = await ns.start("p");
  await node.containerd.stop();
  expect((await nodeBecomes("False")).message).toContain("container runtime is down");
  expect(await isHealthy()).toBe(true);

  await ns.create("later");
  await node.startContainerd();
  await Promise.all([nodeBecomes("True"), ns.wait("later")]);
  expect(statusOf(await ns.wait("p"))?.containerID).toBe(statusOf(before)?.containerID);
});

test(
  "a frozen runtime makes the Node NotReady in about 30 s",
  differs("a-frozen-runtime-is-noticed-in-30-seconds"),
  async ({ ns, node }) => {
    const before = await ns.start("p");
    node.containerd.freeze();
    expect((await nodeBecomes("False", 70_000)).message).toContain("container runtime is down");
    expect(await isHealthy()).toBe(true);

    node.containerd.thaw();
    await nodeBecomes("True");
    await ns.start("later");
    expect(statusOf(await ns.wait("p", isReady))?.containerID).toBe(statusOf(before)?.containerID);
  },
);

test(
  "an agent that starts before the runtime says so and waits",
  differs("a-missing-runtime-is-waited-for"),
  async ({ ns, node }) => {
    await node.kubelet.stop();
    await node.containerd.stop();
    const logged = node.kubelet.log().length;
    await node.restartKubelet();
    await until("the socket's name in the log", () => node.kubelet.log().slice(logged).includes("containerd.sock"));

    await node.startContainerd();
    await ns.start("p");
    expect(node.kubelet.isRunning()).toBe(true);
  },
);
