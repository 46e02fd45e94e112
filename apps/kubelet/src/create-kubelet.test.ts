import { ContainerState } from "@kubelet-ts/cri-client/api";
import { configMaps, events, nodes, pods } from "@kubelet-ts/kube-client";
import type { PodSpec } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { createSimulatedNode, MANIFESTS } from "./testing/simulated-node.ts";

const shell = (name: string, script: string) => makeContainer(name, { command: ["sh", "-c", script] });
const manifest = (image: string, name = "etcd") =>
  JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec: { containers: [{ name, image }] } });

function setUp(seed = 1) {
  const node = createSimulatedNode(seed);
  const { api, cri, host } = node;
  const statusOf = (name: string) => api.get(pods, { namespace: "default", name })?.status;
  const isTrue = (conditions: { type: string; status: string }[] = []) =>
    conditions.some(({ type, status }) => type === "Ready" && status === "True");
  return {
    ...node,
    statusOf,
    isReady: (name: string) => isTrue(statusOf(name)?.conditions),
    nodeIsReady: () => isTrue(api.get(nodes, { name: "node" })?.status?.conditions),
    create: (name: string, spec: Partial<PodSpec> = {}) => api.create(pods, makePod(name, spec)),
    remove: (name: string) => api.delete(pods, { namespace: "default", name }),
    running: () =>
      cri
        .containers()
        .filter(({ status }) => status.state === ContainerState.CONTAINER_RUNNING)
        .map(({ status }) => status.id),
    leftovers: () => [
      ...cri.sandboxes(),
      ...host.now.list("/var/lib/kubelet/pods"),
      ...host.now.list("/var/log/pods"),
      ...host.now.list("/sys/fs/cgroup/kubepods/besteffort").filter(({ kind }) => kind === "directory"),
      ...host.now.mounts.list().filter(({ target }) => target.includes("/pods/")),
    ],
  };
}

/** Pods of every kind start, the agent crashes at the given moment and comes back, and all are deleted. */
async function story(seed: number, crashAtMs: number) {
  const node = setUp(seed);
  const { clock, api, cri, host } = node;
  api.create(configMaps, { metadata: { namespace: "default", name: "settings" }, data: { key: "value" } });
  host.put(`${MANIFESTS}/etcd.json`, manifest("busybox:1"));
  const volumeMounts = [
    { name: "settings", mountPath: "/settings" },
    { name: "scratch", mountPath: "/scratch" },
  ];
  node.create("web", {
    initContainers: [shell("init", "true")],
    containers: [makeContainer("web", { volumeMounts, readinessProbe: { exec: { command: ["true"] } } })],
    volumes: [
      { name: "settings", configMap: { name: "settings" } },
      { name: "scratch", emptyDir: { medium: "Memory" } },
    ],
  });
  node.create("job", { restartPolicy: "Never", containers: [shell("job", "true")] });

  const first = node.boot();
  await clock.advance(crashAtMs);
  await first.crash();
  const second = node.boot();
  await clock.advanceUntil(
    () => node.isReady("web") && node.isReady("etcd-node") && node.statusOf("job")?.phase === "Succeeded",
  );
  await clock.advance(30_000);
  const started = cri.containers().map(({ config }) => `${config.metadata?.name} ${config.metadata?.attempt}`);

  host.now.remove(`${MANIFESTS}/etcd.json`);
  node.remove("web");
  node.remove("job");
  await clock.advance(30_000);
  await second.crash();
  return { trace: node.trace, started, left: [...api.list(pods), ...node.leftovers()], timers: clock.pendingTimers() };
}

test("a run with a crash and a restart leaves the same trace twice", async () => {
  const { trace } = await story(7, 60);
  expect(trace.length).toBeGreaterThan(500);
  expect((await story(7, 60)).trace).toEqual(trace);
  expect((await story(8, 60)).trace).not.toEqual(trace);
});

test("wherever a crash falls, each container runs once, and nothing is left in the end", async () => {
  for (const crashAtMs of [...Array.from({ length: 30 }, (_, step) => step * 7), 5000]) {
    const { started, left, timers } = await story(1, crashAtMs);
    expect({ crashAtMs, started: started.toSorted(), left, timers }).toEqual({
      crashAtMs,
      started: ["etcd 0", "init 0", "job 0", "web 0"],
      left: [],
      timers: 0,
    });
  }
});

test("a restart rewrites no pod's status, even of one that would no longer be admitted", async () => {
  const node = setUp();
  const first = node.boot({ nodeLabels: { pool: "a" } });
  node.create("web", {
    nodeSelector: { pool: "a" },
    containers: [makeContainer("main", { readinessProbe: { exec: { command: ["true"] } } })],
  });
  await node.clock.advanceUntil(() => node.isReady("web"));
  await first.crash();
  node.api.patch(nodes, { name: "node" }, { metadata: { labels: { pool: null } } });
  const before = node.api.list(pods);
  node.boot();
  await node.clock.advance(60_000);
  expect(node.api.list(pods)).toEqual(before);
});

test("with the API server away, its pods are left alone and static pods still start", async () => {
  const node = setUp();
  const first = node.boot();
  node.create("web");
  await node.clock.advanceUntil(() => node.isReady("web"));
  await first.crash();
  node.api.delete(pods, { namespace: "default", name: "web" }, { gracePeriodSeconds: 0 });
  node.api.setDown(true);
  node.host.put(`${MANIFESTS}/etcd.json`, manifest("busybox:1"));
  node.boot();
  await node.clock.advance(300_000);
  expect(node.running()).toHaveLength(2);
  node.api.setDown(false);
  await node.clock.advanceUntil(() => node.running().length === 1 && node.isReady("etcd-node"));
});

test("a static pod that changed while the agent was down waits for its predecessor to stop", async () => {
  const node = setUp();
  node.cri.set({ behaviour: () => ({ stopAfterMs: 20_000 }) });
  node.host.put(`${MANIFESTS}/etcd.json`, manifest("busybox:1"));
  const first = node.boot();
  await node.clock.advanceUntil(() => node.isReady("etcd-node"));
  await first.crash();
  node.host.put(`${MANIFESTS}/etcd.json`, manifest("busybox:2"));
  const runningAtStart: number[] = [];
  node.cri.intercept("runPodSandbox", () => void runningAtStart.push(node.running().length));
  node.boot();
  await node.clock.advance(60_000);
  expect(runningAtStart).toEqual([0]);
  expect(node.statusOf("etcd-node")?.containerStatuses?.[0]?.image).toContain("busybox:2");
});

test("a preempted pod stays failed although the agent crashes while stopping it", async () => {
  const node = setUp();
  node.cri.set({ behaviour: () => ({ stopAfterMs: 5000 }) });
  const first = node.boot({ maxPods: 1 });
  node.create("victim");
  await node.clock.advanceUntil(() => node.isReady("victim"));
  node.create("critical", { priority: 2_000_001_000 });
  await node.clock.advanceUntil(() => node.cri.requests("stopContainer").length === 1);
  await node.clock.advance(100);
  await first.crash();
  node.remove("critical");
  node.boot({ maxPods: 1 });
  await node.clock.advance(60_000);
  expect(node.statusOf("victim")).toMatchObject({ phase: "Failed", reason: "Preempting" });
});

test("until the network is ready, only pods on the host network start", async () => {
  const node = setUp();
  node.cri.set({ networkReady: false });
  node.boot();
  node.create("installer", { hostNetwork: true });
  node.create("web");
  await node.clock.advance(60_000);
  expect([node.isReady("installer"), node.isReady("web"), node.nodeIsReady()]).toEqual([true, false, false]);
  expect(node.api.list(events).map(({ reason }) => reason)).toContain("NetworkNotReady");
  node.cri.set({ networkReady: true });
  await node.clock.advanceUntil(() => node.isReady("web") && node.nodeIsReady(), 2000);
});

test("with every event dropped, an exit is still noticed within ten seconds", async () => {
  const node = setUp();
  node.boot();
  node.create("web");
  await node.clock.advance(60_000);
  node.cri.set({ events: "dropped" });
  node.cri.exit(node.running()[0]!, 1);
  await node.clock.advance(10_000);
  expect(node.statusOf("web")?.containerStatuses?.[0]).toMatchObject({ restartCount: 1, ready: true });
});

test("one stuck container holds up neither the node nor another pod", async () => {
  const node = setUp();
  node.boot();
  node.create("stuck");
  await node.clock.advanceUntil(() => node.isReady("stuck"));
  const [stuck] = node.running();
  node.cri.intercept("containerStatus", ({ containerId }) =>
    containerId === stuck ? new Promise(() => {}) : undefined,
  );
  node.cri.exit(stuck!, 1);
  await node.clock.advance(600_000);
  node.create("web");
  await node.clock.advance(1000);
  expect([node.nodeIsReady(), node.isReady("web")]).toEqual([true, true]);
});

test("a pod fails at its deadline", async () => {
  const node = setUp();
  node.boot();
  node.create("web", { activeDeadlineSeconds: 20 });
  await node.clock.advance(19_000);
  expect(node.isReady("web")).toBe(true);
  await node.clock.advance(2000);
  expect(node.statusOf("web")).toMatchObject({ phase: "Failed", reason: "DeadlineExceeded" });
});

test("run once ends when the manifests have started, or names the pod that has not", async () => {
  const node = setUp();
  const once = () => node.clock.drive(node.boot({ kubeconfig: "", runOnce: true, runOnceTimeout: 30_000 }).ended);
  node.host.put(`${MANIFESTS}/etcd.json`, manifest("busybox:1"));
  await once();
  expect(node.running()).toHaveLength(1);
  node.host.put(`${MANIFESTS}/bad.json`, manifest("absent:1", "bad"));
  await expect(once()).rejects.toThrow(
    /^pod default\/bad-node did not start in time \((ErrImagePull|ImagePullBackOff)/,
  );
  node.host.now.remove(`${MANIFESTS}/bad.json`);
  node.host.put(`${MANIFESTS}/broken.yaml`, "metadata: [oops");
  await expect(once()).rejects.toThrow(/broken\.yaml.*line 1/);
});

test.each(["Never", "OnFailure"])(
  "under %s, a container restarted for a new image never shows as terminated",
  async (restartPolicy) => {
    const node = setUp();
    node.boot();
    node.create("web", { restartPolicy });
    await node.clock.advanceUntil(() => node.isReady("web"));
    const states = new Set<string>();
    node.api.onRevision(() =>
      states.add(Object.keys(node.statusOf("web")?.containerStatuses?.[0]?.state ?? {}).join()),
    );
    node.cri.set({ latencyMs: 1000 });
    const spec = { containers: [makeContainer("main", { image: "busybox:2" })] };
    node.api.patch(pods, { namespace: "default", name: "web" }, { spec }, { type: "merge" });
    await node.clock.advance(60_000);
    expect(node.statusOf("web")?.containerStatuses?.[0]).toMatchObject({ restartCount: 1, ready: true });
    expect([...states]).toEqual(["running", "waiting"]);
  },
);

test("a pod past its deadline fails although it exits with 0 while the agent is down", async () => {
  const node = setUp();
  node.cri.set({ behaviour: () => ({ stopAfterMs: 5000 }) });
  const first = node.boot();
  node.create("job", { activeDeadlineSeconds: 20, restartPolicy: "Never" });
  await node.clock.advanceUntil(() => node.cri.requests("stopContainer").length === 1);
  await first.crash();
  node.cri.exit(node.running()[0]!, 0);
  node.boot();
  await node.clock.advance(10_000);
  expect(node.statusOf("job")).toMatchObject({ phase: "Failed", reason: "DeadlineExceeded" });
});
