import { untilAborted } from "@kubelet-ts/base";
import { nodes, pods } from "@kubelet-ts/kube-client";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createSimulatedNode, MANIFESTS } from "./testing/simulated-node.ts";

const LOGIND = {
  service: "org.freedesktop.login1",
  path: "/org/freedesktop/login1",
  interface: "org.freedesktop.login1.Manager",
};
const SETTINGS = { shutdownGracePeriod: 30_000, shutdownGracePeriodCriticalPods: 10_000 };

async function setUp(settings: object = SETTINGS) {
  const node = createSimulatedNode(1);
  const { api, clock, dbus, host } = node;
  let locks = 0;
  dbus.serve(LOGIND, { properties: { InhibitDelayMaxUSec: 60_000_000n, PreparingForShutdown: false } });
  host.commands.set("setpriv", async (_args, _options, signal) => {
    locks++;
    await untilAborted(signal);
    locks--;
    return {};
  });
  node.cri.set({ behaviour: () => ({ stopAfterMs: Infinity }) });
  const spec = { priority: 2_000_001_000, containers: [{ name: "etcd", image: "busybox:1" }] };
  host.put(
    `${MANIFESTS}/etcd.json`,
    JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "etcd" }, spec }),
  );
  let agent = node.boot(settings);
  onTestFinished(() => agent.crash());
  api.create(pods, makePod("web", { terminationGracePeriodSeconds: 600 }));
  await clock.advance(10_000);
  return {
    ...node,
    locks: () => locks,
    statusOf: (name: string) => api.get(pods, { namespace: "default", name })?.status,
    ready: () => api.get(nodes, { name: "node" })?.status?.conditions?.find(({ type }) => type === "Ready"),
    announce: (begun: boolean) => dbus.emit(LOGIND, "PrepareForShutdown", [begun]),
    async restart() {
      await agent.crash();
      agent = node.boot(settings);
      await clock.advance(60_000);
    },
  };
}

test("a shutdown makes the Node not ready, refuses new pods, and fails the others in order", async () => {
  const node = await setUp();
  node.announce(true);
  node.api.create(pods, makePod("late"));
  await node.clock.advance(19_000);
  expect(node.ready()).toMatchObject({ status: "False", message: "node is shutting down" });
  expect(node.statusOf("late")).toMatchObject({ phase: "Failed", reason: "NodeShutdown" });
  expect(node.statusOf("web")?.containerStatuses?.[0]?.state?.running).toBeDefined();

  await node.clock.advance(3000);
  expect(node.statusOf("web")).toMatchObject({ phase: "Failed", reason: "Terminated" });
  expect(node.statusOf("web")?.conditions).toContainEqual(expect.objectContaining({ type: "DisruptionTarget" }));
  expect([node.statusOf("etcd-node")?.phase, node.locks()]).toEqual(["Running", 1]);

  await node.clock.advance(10_000);
  expect([node.statusOf("etcd-node")?.phase, node.locks()]).toEqual(["Failed", 0]);
  node.announce(false);
  await node.clock.advance(2000);
  expect([node.ready()?.status, node.locks()]).toEqual(["True", 1]);
});

test("after the boot a static pod runs again, and a pod that was ended with the API server away does not", async () => {
  const node = await setUp();
  node.api.setDown(true);
  node.announce(true);
  await node.clock.advance(40_000);
  await node.restart();
  node.api.setDown(false);
  await node.clock.advance(60_000);
  expect(node.statusOf("web")).toMatchObject({ phase: "Failed", reason: "Terminated" });
  expect(node.statusOf("etcd-node")).toMatchObject({
    phase: "Running",
    containerStatuses: [{ ready: true, restartCount: 1 }],
  });
});

test("a node that gives a shutdown no time takes no lock and opens no bus", async () => {
  const node = await setUp({});
  expect([node.locks(), node.dbus.openConnections()]).toEqual([0, 0]);
});
