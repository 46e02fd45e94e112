import { createRecordingLogger, createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { pods, type KubeClient } from "@kubelet-ts/kube-client";
import { createFakeApiServer } from "@kubelet-ts/kube-client/testing";
import { CONFIG_ANNOTATIONS, NOTHING_OBSERVED, type Pod } from "@kubelet-ts/kube-model";
import { makeObservedContainer, makeObservedSandbox, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { conditionOf } from "./ownership.ts";
import { createPodStatus, type PodStatusOptions } from "./pod-status.ts";
import type { PodReport } from "./report.ts";

const base = { waits: [], probes: new Map(), stage: "running" } as const;
const creating = (pod: Pod): PodReport => ({ ...base, pod, observed: NOTHING_OBSERVED });
const up = (pod: Pod, ready = true): PodReport => ({
  ...base,
  pod,
  observed: { sandboxes: [makeObservedSandbox()], containers: [makeObservedContainer()] },
  probes: new Map([["main-0", { started: true, ready }]]),
});
const ended = (pod: Pod, stage: PodReport["stage"]): PodReport => ({
  ...base,
  pod,
  stage,
  observed: { sandboxes: [], containers: [makeObservedContainer("main", { state: "exited", finishedAtMs: 4000 })] },
});

function setUp() {
  const clock = createVirtualClock();
  const api = createFakeApiServer({ clock });
  const logger = createRecordingLogger();
  const agent = (options: Partial<PodStatusOptions> = {}) => {
    const ports = { clock, logger, random: createSeededRandom(1) };
    const statuses = createPodStatus({ client: api.client(), nodeIps: () => ["192.0.2.10"], ...ports, ...options });
    onTestFinished(start(statuses).stop);
    return statuses;
  };
  const stored = (pod: Pod) => api.get(pods, pod.metadata)!;
  const overwrite = (pod: Pod, status: object) => api.patch(pods, pod.metadata, { status }, { subresource: "status" });
  const readiness = (pod: Pod) => conditionOf(stored(pod).status, "Ready")?.status;
  return {
    clock,
    api,
    logger,
    agent,
    stored,
    overwrite,
    readiness,
    statuses: agent(),
    pod: api.create(pods, makePod()),
  };
}

test("a quick start is one patch, sent the moment the pod is ready, and leaves no timer", async () => {
  const { clock, api, statuses, pod, readiness } = setUp();
  statuses.report(creating(pod));
  await clock.advance(300);
  statuses.report(up(pod));
  await clock.advance(0);
  expect([readiness(pod), api.requests.length, clock.pendingTimers()]).toEqual(["True", 1, 0]);
});

test("a slow start is shown after the hold, however many steps follow, and trouble is shown at once", async () => {
  const { clock, statuses, pod, stored } = setUp();
  const reason = () => stored(pod).status?.containerStatuses?.[0]?.state?.waiting?.reason;
  for (let step = 0; step < 5; step++) {
    expect(reason()).toBeUndefined();
    statuses.report(creating({ ...pod, metadata: { ...pod.metadata, generation: step + 1 } }));
    await clock.advance(100);
  }
  expect(reason()).toBe("ContainerCreating");
  statuses.report({ ...creating(pod), waits: [{ container: "main", reason: "ErrImagePull", message: "no" }] });
  await clock.advance(0);
  expect(reason()).toBe("ErrImagePull");
});

test("once the API shows a start, its later steps are held for longer", async () => {
  const { clock, statuses, pod, stored } = setUp();
  const hasSandbox = () => conditionOf(stored(pod).status, "PodReadyToStartContainers")?.status;
  statuses.report(creating(pod));
  await clock.advance(500);
  statuses.report({ ...creating(pod), observed: { sandboxes: [makeObservedSandbox()], containers: [] } });
  await clock.advance(1999);
  expect(hasSandbox()).toBe("False");
  await clock.advance(1);
  expect(hasSandbox()).toBe("True");
});

test("pods take turns to write, a turn sends the newest status, and a slow write gives up its turn", async () => {
  const { clock, api, statuses, readiness } = setUp();
  const [first, second, third] = ["a", "b", "c"].map((name) => api.create(pods, makePod(name)));
  api.inject(() => ({ kind: "delay", delayMs: 5000 }));
  for (const pod of [first!, second!, third!]) statuses.report(up(pod));
  await clock.advance(499);
  expect(api.requests).toHaveLength(2);
  statuses.report(up(third!, false));
  await clock.advance(1);
  expect(api.requests).toHaveLength(3);
  await clock.advance(20_000);
  expect([readiness(third!), api.requests.length]).toEqual(["False", 3]);
});

test("reports that come while a patch is in flight become one, and the newest wins", async () => {
  const { clock, api, statuses, pod, readiness } = setUp();
  api.inject(() => ({ kind: "delay", delayMs: 1000 }));
  for (const ready of [true, false, true, false]) {
    statuses.report(up(pod, ready));
    await clock.advance(10);
  }
  expect(api.requests).toHaveLength(1);
  await clock.advance(5000);
  expect([readiness(pod), api.requests.length]).toEqual(["False", 2]);
});

test("an agent that restarts and finds the same pod writes nothing", async () => {
  const { clock, api, agent, statuses, pod, stored } = setUp();
  statuses.report(up(pod));
  await clock.advance(60_000);
  agent().report(up(stored(pod)));
  await clock.advance(60_000);
  expect(api.requests).toHaveLength(1);
});

test("what others wrote stays, even if we have not seen it", async () => {
  const { clock, statuses, pod, stored, overwrite } = setUp();
  const theirs = [{ type: "DisruptionTarget", status: "True" }];
  overwrite(pod, { nominatedNodeName: "other", conditions: theirs });
  statuses.report(up(pod));
  await clock.advance(0);
  for (const status of [stored(pod).status, statuses.get(pod.metadata.uid)]) {
    expect(status).toMatchObject({ phase: "Running", nominatedNodeName: "other" });
    expect(conditionOf(status, "DisruptionTarget")).toEqual(theirs[0]);
  }
});

test("a condition or a message that no longer applies is taken away", async () => {
  const { clock, statuses, pod, stored } = setUp();
  statuses.report({ ...up(pod, false), resize: { inProgress: {} } });
  await clock.advance(0);
  statuses.report(up(pod));
  await clock.advance(0);
  expect(conditionOf(stored(pod).status, "PodResizeInProgress")).toBeUndefined();
  expect(conditionOf(stored(pod).status, "Ready")).not.toHaveProperty("message");
});

test("an overwritten field is written again, and stale copies cause no write", async () => {
  const { clock, api, statuses, pod, overwrite, readiness } = setUp();
  statuses.report(up(pod));
  await clock.advance(0);
  const overwritten = overwrite(pod, { conditions: [{ type: "Ready", status: "False" }] });
  statuses.seen(pod);
  statuses.seen(overwritten);
  await clock.advance(0);
  statuses.seen(overwritten);
  statuses.report(up(pod));
  await clock.advance(10_000);
  expect([readiness(pod), api.requests.length]).toEqual(["True", 2]);
});

test("an overwrite that the watch brings before our own reply is repaired too", async () => {
  const { clock, api, agent, pod, overwrite, readiness } = setUp();
  const real = api.client();
  const patch: KubeClient["patch"] = async (...args) => {
    const reply = await real.patch(...args);
    if (api.requests.length === 1) statuses.seen(overwrite(pod, { conditions: [{ type: "Ready", status: "False" }] }));
    return reply;
  };
  const statuses = agent({ client: { ...real, patch } });
  statuses.report(up(pod));
  await clock.advance(0);
  expect([readiness(pod), api.requests.length]).toEqual(["True", 2]);
});

test("a server that does not keep one of our fields causes no loop", async () => {
  const { clock, api, agent, pod, stored } = setUp();
  const real = api.client();
  const patch: KubeClient["patch"] = (resource, name, body, options) => {
    const older = JSON.parse(JSON.stringify(body, (key, value) => (key === "hostIPs" ? undefined : value)));
    return real.patch(resource, name, older, options);
  };
  const statuses = agent({ client: { ...real, patch } });
  statuses.report(up(pod));
  await clock.advance(0);
  statuses.seen(stored(pod));
  statuses.report(up(stored(pod)));
  await clock.advance(10_000);
  expect(api.requests).toHaveLength(1);
});

test("a patch whose reply was lost is undone if the pod has gone back meanwhile", async () => {
  const { clock, api, statuses, pod, readiness } = setUp();
  statuses.report(up(pod));
  await clock.advance(0);
  const stop = api.inject(() => ({ kind: "lose-reply" }));
  statuses.report(up(pod, false));
  await clock.advance(0);
  stop();
  expect(readiness(pod)).toBe("False");
  statuses.report(up(pod));
  await clock.advance(1000);
  expect(readiness(pod)).toBe("True");
});

test("a refused pod is retried with a back-off and one message, and holds no other pod up", async () => {
  const { clock, api, logger, statuses, pod, readiness } = setUp();
  const other = api.create(pods, makePod("other"));
  const stop = api.inject(({ name }) => (name === "web" ? { kind: "refuse", status: 403 } : undefined));
  statuses.report(up(pod));
  statuses.report(up(other));
  await clock.advance(0);
  expect(readiness(other)).toBe("True");
  await clock.advance(60_000);
  expect(api.requests.length).toBeLessThan(16);
  expect(logger.lines.filter((line) => line.includes("retrying"))).toHaveLength(1);
  stop();
  await clock.advanceUntil(() => readiness(pod) === "True", 11_000);
});

test("a status never reaches a later pod of the same name", async () => {
  const { clock, api, statuses, pod, stored } = setUp();
  api.delete(pods, pod.metadata, { gracePeriodSeconds: 0 });
  const successor = api.create(pods, makePod("web", {}, { uid: "later" }));
  statuses.report(up(pod));
  await clock.advance(5000);
  statuses.forget(pod.metadata.uid);
  await clock.advance(0);
  expect(stored(pod)).toEqual(successor);
  expect([clock.pendingTimers(), statuses.get(pod.metadata.uid)]).toEqual([0, undefined]);
});

test("a pod that a controller has failed is not revived", async () => {
  const { clock, statuses, pod, stored, overwrite } = setUp();
  statuses.report(up(pod));
  await clock.advance(0);
  overwrite(pod, { phase: "Failed" });
  statuses.report(up(pod, false));
  await clock.advance(10_000);
  expect(stored(pod).status?.phase).toBe("Failed");
});

test("a deleted pod leaves the API once it is released, after its final status", async () => {
  const { clock, api, statuses, pod, stored } = setUp();
  api.delete(pods, pod.metadata);
  statuses.report(ended(stored(pod), "stopping"));
  await clock.advance(100);
  statuses.report(ended(stored(pod), "stopped"));
  await clock.advance(0);
  expect(stored(pod).status?.phase).toBe("Succeeded");
  statuses.report(ended(stored(pod), "released"));
  await clock.advance(0);
  expect([stored(pod), api.requests.length]).toEqual([undefined, 2]);
});

test("a released pod that nobody has deleted stays", async () => {
  const { clock, statuses, pod, stored } = setUp();
  statuses.report(ended(pod, "released"));
  await clock.advance(10_000);
  expect(stored(pod).status?.phase).toBe("Succeeded");
});

const staticPod = makePod("etcd", {}, { annotations: { [CONFIG_ANNOTATIONS.source]: "file" } });
const mirrorPod = (uid: string) => makePod("etcd", {}, { uid, annotations: { [CONFIG_ANNOTATIONS.mirror]: "hash" } });

test("a static pod's status goes to each of its mirrors, with its history", async () => {
  const { clock, api, statuses, stored } = setUp();
  const { startTime } = statuses.report(up(staticPod));
  for (const uid of ["first", "second"]) {
    await clock.advance(5000);
    const mirror = api.create(pods, mirrorPod(uid));
    statuses.report({ ...up(staticPod), mirror });
    await clock.advance(0);
    expect(stored(mirror).status).toMatchObject({ phase: "Running", startTime });
    api.delete(pods, mirror.metadata, { gracePeriodSeconds: 0 });
  }
  expect(api.requests).toHaveLength(2);
});

test("after a restart, a mirror that comes late gives the static pod its history back", async () => {
  const { clock, api, agent, statuses, stored } = setUp();
  const mirror = api.create(pods, mirrorPod("mirror"));
  const before = statuses.report({ ...up(staticPod), mirror });
  await clock.advance(60_000);
  const restarted = agent();
  restarted.report(up(staticPod));
  expect(restarted.report({ ...up(staticPod), mirror: stored(mirror) })).toEqual(before);
  await clock.advance(60_000);
  expect(api.requests).toHaveLength(1);
});

test("a static pod runs again although its mirror had ended", async () => {
  const { clock, api, statuses, stored } = setUp();
  const mirror = api.create(pods, { ...mirrorPod("mirror"), status: { phase: "Failed", reason: "Terminated" } });
  statuses.report({ ...up(staticPod), mirror });
  await clock.advance(0);
  expect([stored(mirror).status?.phase, stored(mirror).status?.reason]).toEqual(["Running", undefined]);
});

test("with no API server, statuses are kept", () => {
  const statuses = createPodStatus({ nodeIps: () => [], clock: createVirtualClock() });
  const status = statuses.report(up(staticPod));
  expect(status.phase).toBe("Running");
  expect(statuses.get(staticPod.metadata.uid)).toEqual(status);
});

test("a status that something keeps undoing is repaired ever more slowly, and a new one is not held up", async () => {
  const { clock, api, statuses, pod, overwrite, readiness } = setUp();
  const stopUndoing = api.onRevision(({ object }) => {
    statuses.seen(object as Pod);
    if (readiness(pod) === "True")
      clock.after(1, () => overwrite(pod, { conditions: [{ type: "Ready", status: "Unknown" }] }));
  });
  statuses.report(up(pod));
  await clock.advance(60_000);
  expect(api.requests.length).toBeGreaterThan(5);
  expect(api.requests.length).toBeLessThan(20);

  stopUndoing();
  statuses.report(up(pod, false));
  await clock.advance(0);
  expect(readiness(pod)).toBe("False");
});

test("a server that accepts a patch and keeps the old phase is not asked without pause", async () => {
  const { clock, agent, pod } = setUp();
  let patches = 0;
  const patch = async () =>
    ++patches < 100 ? { ...pod, status: { phase: "Pending" } } : Promise.reject(new Error("enough"));
  agent({ client: { patch } as unknown as KubeClient }).report(up(pod));
  await clock.advance(10_000);
  expect(patches).toBeGreaterThan(2);
  expect(patches).toBeLessThan(10);
});

test("a Retry-After that outlasts the call is waited out", async () => {
  const { clock, api, statuses, pod, readiness } = setUp();
  const stop = api.inject(() => ({ kind: "refuse", status: 429, retryAfterSeconds: 32 }));
  statuses.report(up(pod));
  await clock.advance(31_000);
  expect(api.requests).toHaveLength(1);
  stop();
  await clock.advance(1000);
  expect(readiness(pod)).toBe("True");
});
