import { createWatched, runTogether } from "@kubelet-ts/base";
import { createRecordingLogger, createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeRuntime } from "@kubelet-ts/cri-client/testing";
import { createOwnNode, leases, nodes, type KubeClient } from "@kubelet-ts/kube-client";
import { createFakeApiServer } from "@kubelet-ts/kube-client/testing";
import { createRecordedEvents } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import type { Pressure } from "./conditions.ts";
import type { MachineFacts } from "./machine.ts";
import { createNodeStatus, type NodeStatusOptions } from "./node-status.ts";
import { createRuntimeMonitor } from "./runtime-monitor.ts";

const name = { name: "node-1" };
const leaseName = { ...name, namespace: "kube-node-lease" };
const machine: MachineFacts = {
  capacity: { cpu: "4", memory: "8Gi", pods: "110" },
  allocatable: { cpu: "4", memory: "7Gi", pods: "110" },
  addresses: [
    { type: "InternalIP", address: "192.0.2.10" },
    { type: "InternalIP", address: "2001:db8::10" },
    { type: "Hostname", address: "node-1" },
  ],
  system: {
    machineID: "machine",
    systemUUID: "system",
    bootID: "boot",
    kernelVersion: "6.12.0",
    osImage: "Linux",
    operatingSystem: "linux",
    architecture: "amd64",
  },
};

function setUp() {
  const clock = createVirtualClock();
  const ports = { clock, random: createSeededRandom(1), logger: createRecordingLogger() };
  const [api, runtime, events] = [createFakeApiServer({ clock }), createFakeRuntime({ clock }), createRecordedEvents()];

  async function agent(options: Partial<NodeStatusOptions> = {}) {
    const own = createOwnNode({ client: api.client(), nodeName: "node-1", ...ports });
    const monitor = createRuntimeMonitor({ runtime: runtime.client(), clock });
    const settings = { nodeName: "node-1", kubeletVersion: "v1.34.3", machine };
    const wiring = { runtime: monitor, client: api.client(), node: own.node, events };
    const status = createNodeStatus({ ...settings, ...wiring, ...ports, ...options });
    const { stop } = start(runTogether(own, monitor, status));
    onTestFinished(stop);
    await clock.advance(0);
    return { ...status, stop };
  }

  const stored = () => api.get(nodes, name)!;
  const condition = (type: string) => stored().status?.conditions?.find((each) => each.type === type);
  const writes = (resource: string) =>
    api.requests.filter((request) => request.resource === resource && ["create", "patch"].includes(request.verb))
      .length;
  const patchStatus = (status: object) => api.patch(nodes, name, { status }, { subresource: "status" });
  return { ...ports, api, runtime, events, agent, stored, condition, writes, patchStatus };
}

test("a new Node is registered ready, with its labels, taints, facts, events and Lease", async () => {
  const { api, agent, stored, events, condition } = setUp();
  const taints = [{ key: "gpu", effect: "NoSchedule" }];
  await agent({ labels: { team: "a" }, taints, providerId: "metal://1", port: 1234 });
  expect(stored().metadata?.labels).toEqual({
    team: "a",
    "kubernetes.io/hostname": "node-1",
    "kubernetes.io/os": "linux",
    "kubernetes.io/arch": "amd64",
    "beta.kubernetes.io/os": "linux",
    "beta.kubernetes.io/arch": "amd64",
  });
  expect(stored()).toMatchObject({
    metadata: { annotations: { "volumes.kubernetes.io/controller-managed-attach-detach": "true" } },
    spec: { taints, providerID: "metal://1" },
    status: {
      capacity: machine.capacity,
      allocatable: machine.allocatable,
      addresses: machine.addresses,
      daemonEndpoints: { kubeletEndpoint: { Port: 1234 } },
      nodeInfo: {
        ...machine.system,
        kubeletVersion: "v1.34.3",
        containerRuntimeVersion: expect.stringMatching(/.:\/\/./),
      },
    },
  });
  expect(condition("Ready")).toMatchObject({ status: "True", reason: "KubeletReady" });
  expect(events.reasons()).toEqual([
    "Starting",
    "NodeHasSufficientMemory",
    "NodeHasNoDiskPressure",
    "NodeHasSufficientPID",
    "NodeReady",
  ]);
  expect(api.get(leases, leaseName)).toMatchObject({
    metadata: { ownerReferences: [{ kind: "Node", name: "node-1", uid: stored().metadata?.uid }] },
    spec: { holderIdentity: "node-1", leaseDurationSeconds: 40, renewTime: "2025-01-01T00:00:00.000000Z" },
  });
});

test("an idle node renews its Lease every 10 s and reports every 5 min, on the heartbeat's client", async () => {
  const { api, clock, agent, writes, condition } = setUp();
  const patch = () => Promise.reject(new Error("the pods' client is busy"));
  await agent({ client: { ...api.client(), patch }, heartbeatClient: api.client() });
  api.requests.length = 0;
  await clock.advance(315_000);
  expect([writes("nodes"), writes("leases")]).toEqual([1, 30]);
  expect(condition("Ready")).toMatchObject({
    lastTransitionTime: "2025-01-01T00:00:00Z",
    lastHeartbeatTime: expect.stringContaining("T00:05:"),
  });
});

test("registration outlasts a missing API server, with one message", async () => {
  const { api, clock, agent, logger, stored } = setUp();
  api.setDown(true);
  const status = await agent();
  await clock.advance(120_000);
  expect([status.allocatable(), status.addresses.get()]).toEqual([machine.allocatable, ["192.0.2.10", "2001:db8::10"]]);
  expect(logger.lines.filter((line) => line.includes("Cannot register"))).toHaveLength(1);
  api.setDown(false);
  await clock.advanceUntil(() => stored() !== undefined, 8000);
});

test("an existing Node keeps what others wrote, and gets our part anew", async () => {
  const { api, agent, stored, condition, events } = setUp();
  const theirs = { type: "KernelDeadlock", status: "False", lastHeartbeatTime: "2020-01-01T00:00:00Z" };
  const spec = { taints: [{ key: "theirs", effect: "NoSchedule" }] };
  api.create(nodes, {
    metadata: { ...name, labels: { team: "theirs", "kubernetes.io/arch": "arm64" }, annotations: { note: "theirs" } },
    spec,
    status: {
      capacity: { cpu: "64", "example.com/dongle": "2", "hugepages-1Gi": "4Gi" },
      conditions: [theirs],
      nodeInfo: {
        ...machine.system,
        bootID: "earlier",
        kubeletVersion: "v1",
        kubeProxyVersion: "",
        containerRuntimeVersion: "",
      },
    },
  });
  const status = await agent({
    labels: { team: "ours", "topology.kubernetes.io/zone": "a" },
    taints: [{ key: "ours", effect: "NoSchedule" }],
  });
  expect(stored().metadata).toMatchObject({
    labels: { team: "theirs", "kubernetes.io/arch": "amd64", "topology.kubernetes.io/zone": "a" },
    annotations: { note: "theirs", "volumes.kubernetes.io/controller-managed-attach-detach": "true" },
  });
  expect(stored().spec).toEqual(spec);
  expect(stored().status?.capacity).toEqual({ ...machine.capacity, "example.com/dongle": "2" });
  expect(stored().status?.allocatable).toEqual({ ...machine.allocatable, "example.com/dongle": "2" });
  expect(status.allocatable()).toEqual(stored().status?.allocatable);
  expect([condition("KernelDeadlock"), condition("Ready")?.status]).toEqual([theirs, "True"]);
  expect(events.all).toContainEqual(expect.objectContaining({ type: "Warning", reason: "Rebooted" }));
});

test("a restart never shows the Node unready, however slow the runtime's first answer", async () => {
  const { clock, agent, runtime, condition, events } = setUp();
  await (await agent()).stop();
  runtime.set({ latencyMs: 1000 });
  await agent();
  await clock.advance(10_000);
  expect(condition("Ready")).toMatchObject({ status: "True", lastTransitionTime: "2025-01-01T00:00:00Z" });
  expect(events.reasons().slice(5)).toEqual(["Starting"]);
});

test("Ready is written again at once, and once, when the node controller overwrites it", async () => {
  const { api, clock, agent, condition, patchStatus, writes } = setUp();
  await agent();
  await clock.advance(60_000);
  api.requests.length = 0;
  patchStatus({ conditions: [{ type: "Ready", status: "Unknown", reason: "NodeStatusUnknown" }] });
  await clock.advance(0);
  expect(condition("Ready")).toMatchObject({
    status: "True",
    reason: "KubeletReady",
    lastTransitionTime: "2025-01-01T00:01:00Z",
  });
  await clock.advance(60_000);
  expect(writes("nodes")).toBe(1);
});

test("after a partition Ready is written again without waiting for the watch", async () => {
  const { api, clock, agent, condition, patchStatus } = setUp();
  await agent({ node: undefined });
  api.setDown(true);
  await clock.advance(60_000);
  patchStatus({ conditions: [{ type: "Ready", status: "Unknown" }] });
  api.setDown(false);
  await clock.advance(8000);
  expect(condition("Ready")?.status).toBe("True");
});

test("the runtime's troubles make the Node unready in the Go kubelet's words", async () => {
  const { clock, agent, runtime, condition, events } = setUp();
  await agent();
  runtime.set({ networkReady: false });
  await clock.advance(5000);
  expect(condition("Ready")).toMatchObject({ status: "False", reason: "KubeletNotReady" });
  expect(condition("Ready")?.message).toMatch(/^container runtime network not ready: /);
  runtime.set({ availability: "down" });
  await clock.advance(31_000);
  expect(condition("Ready")?.message).toMatch(
    /^\[container runtime is down, container runtime network not ready: .*\]$/,
  );
  runtime.set({ availability: "up", networkReady: true });
  await clock.advance(500);
  expect(events.reasons().slice(5)).toEqual(["NodeNotReady", "NodeReady"]);
});

test("pressure and volumes in use are reported as they change", async () => {
  const { clock, agent, stored, condition, events } = setUp();
  const [pressure, volumesInUse] = [createWatched<Pressure[]>([]), createWatched<string[]>([])];
  await agent({ pressure, volumesInUse });
  pressure.set(["DiskPressure"]);
  volumesInUse.set(["b", "a"]);
  await clock.advance(0);
  expect(condition("DiskPressure")).toMatchObject({ status: "True", reason: "KubeletHasDiskPressure" });
  expect(events.all.at(-1)?.message).toBe("Node node-1 status is now: NodeHasDiskPressure");
  expect(stored().status?.volumesInUse).toEqual(["a", "b"]);
});

test("the largest images are listed, up to the limit", async () => {
  const { agent, runtime, stored } = setUp();
  for (const sizeBytes of [10, 30, 20]) runtime.loadImage(`app:${sizeBytes}`, { sizeBytes });
  await agent({ maxImages: 2 });
  expect(stored().status?.images?.map(({ sizeBytes }) => sizeBytes)).toEqual([30, 20]);
});

test("the Node's pod CIDRs reach the runtime, and a cordon is an event", async () => {
  const { api, clock, agent, runtime, events } = setUp();
  await agent();
  api.patch(nodes, name, { spec: { podCIDRs: ["10.244.0.0/24", "fd00::/64"], unschedulable: true } });
  await clock.advance(0);
  expect(runtime.requests("updateRuntimeConfig")[0]?.runtimeConfig?.networkConfig?.podCidr).toBe(
    "10.244.0.0/24,fd00::/64",
  );
  expect(events.reasons().at(-1)).toBe("NodeNotSchedulable");
});

test("a deleted Node stays deleted, and its Lease lapses, until a restart", async () => {
  const { api, clock, agent, stored, logger } = setUp();
  const first = await agent();
  api.delete(nodes, name);
  api.requests.length = 0;
  await clock.advance(600_000);
  expect(api.requests.filter(({ verb }) => verb !== "watch" && verb !== "list")).toEqual([]);
  expect(logger.lines.filter((line) => line.includes("The Node was deleted"))).toHaveLength(1);
  await first.stop();
  await agent();
  expect(stored()).toBeDefined();
});

test("without registration, the Node is reported on as soon as someone creates it", async () => {
  const { api, clock, agent, condition, writes } = setUp();
  await agent({ register: false });
  await clock.advance(60_000);
  expect(writes("nodes") + writes("leases")).toBe(0);
  api.create(nodes, { metadata: name });
  await clock.advance(0);
  expect([condition("Ready")?.status, api.get(leases, leaseName)?.spec?.holderIdentity]).toEqual(["True", "node-1"]);
});

test("a cloud controller is given the taint and the address hint, and its addresses stand", async () => {
  const { clock, agent, stored, patchStatus } = setUp();
  const status = await agent({ externalCloudProvider: true, nodeIps: ["192.0.2.10"] });
  expect(stored().spec?.taints).toMatchObject([{ key: "node.cloudprovider.kubernetes.io/uninitialized" }]);
  expect(stored().metadata?.annotations?.["alpha.kubernetes.io/provided-node-ip"]).toBe("192.0.2.10");
  const addresses = [{ type: "ExternalIP", address: "198.51.100.1" }];
  patchStatus({ addresses: [...addresses, { $patch: "replace" }] });
  await clock.advance(600_000);
  expect([stored().status?.addresses, status.addresses.get()]).toEqual([addresses, ["198.51.100.1"]]);
});

test("an address that comes late is reported", async () => {
  const { clock, agent, stored } = setUp();
  const status = await agent({ machine: { ...machine, addresses: [], findAddresses: async () => machine.addresses } });
  expect(status.addresses.get()).toEqual([]);
  await clock.advance(10_000);
  expect([stored().status?.addresses, status.addresses.get()[0]]).toEqual([machine.addresses, "192.0.2.10"]);
});

test("a server that does not keep one of our fields causes no loop", async () => {
  const { api, clock, agent, writes } = setUp();
  api.create(nodes, { metadata: name });
  const real = api.client();
  const patch: KubeClient["patch"] = (resource, target, body, options) => {
    const older = JSON.parse(JSON.stringify(body, (key, value) => (key === "daemonEndpoints" ? undefined : value)));
    return real.patch(resource, target, older, options);
  };
  await agent({ heartbeatClient: { ...real, patch } });
  await clock.advance(200_000);
  expect(writes("nodes")).toBeLessThanOrEqual(4);
});

test("a virtual node is ready with no runtime", async () => {
  const { agent, condition } = setUp();
  await agent({ runtime: undefined });
  expect(condition("Ready")?.status).toBe("True");
});

test("a standalone node has a Node of its own, and gives the runtime the configured pod CIDR", async () => {
  const { agent, runtime, writes } = setUp();
  const status = await agent({ client: undefined, node: undefined, labels: { team: "a" }, podCidr: "10.1.0.0/24" });
  expect(status.current()).toMatchObject({
    metadata: { labels: { team: "a" } },
    status: { allocatable: machine.allocatable },
  });
  expect([runtime.requests("updateRuntimeConfig").length, writes("nodes")]).toEqual([1, 0]);
});

test("a long Retry-After holds the status back, but the Lease only for one period", async () => {
  const { clock, api, agent, writes } = setUp();
  const pressure = createWatched<readonly Pressure[]>([]);
  await agent({ pressure });
  api.requests.length = 0;
  api.inject(() => ({ kind: "refuse", status: 429, retryAfterSeconds: 32 }));
  pressure.set(["DiskPressure"]);
  await clock.advance(31_000);
  expect([writes("nodes"), writes("leases")]).toEqual([1, 3]);
});
