import { untilAborted } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import { CriError } from "@kubelet-ts/cri-client";
import { runExplain, type Explanation } from "@kubelet-ts/diagnostics/explain";
import { decodeText, readAll } from "@kubelet-ts/host";
import { nodes, pods, secrets } from "@kubelet-ts/kube-client";
import type { Container, PodSpec } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createSimulatedNode, MANIFESTS } from "./testing/simulated-node.ts";

const sh = (script: string) => ["sh", "-c", script];

async function setUp(settings: Partial<KubeletConfig> = {}) {
  const node = createSimulatedNode(1);
  const { api, clock, network } = node;
  const agent = node.boot(settings);
  onTestFinished(() => agent.crash());
  await clock.advance(1000);
  const run = (...argv: string[]) => clock.drive(runExplain(argv, { network, clock }));
  const json = async (...argv: string[]) => JSON.parse((await run("--json", ...argv)).stdout!) as Explanation;
  return {
    ...node,
    agent,
    run,
    json,
    text: async (...argv: string[]) => (await run(...argv)).stdout!,
    pod: async () => (await json("default/p")).pods[0]!,
    create: (main: Partial<Container> = {}, spec: Partial<PodSpec> = {}) =>
      api.create(pods, makePod("p", { containers: [makeContainer("main", main)], ...spec })),
  };
}

test("the timeline of a start has each step once, in order, and the pull is not counted twice", async () => {
  const { create, clock, cri, pod, text } = await setUp();
  cri.publishImage("big:1", { pullMs: 4000 });
  const probe = { exec: { command: ["true"] } };
  create(
    {
      image: "big:1",
      startupProbe: { ...probe, initialDelaySeconds: 1 },
      readinessProbe: probe,
      volumeMounts: [{ name: "v", mountPath: "/v" }],
    },
    { initContainers: [makeContainer("init", { command: sh("sleep 2") })], volumes: [{ name: "v", emptyDir: {} }] },
  );
  await clock.advance(60_000);
  const { health, findings, timeline } = await pod();
  expect({ health, findings }).toEqual({ health: "ready", findings: [] });
  const seconds = Object.fromEntries(
    timeline.map((step) => [
      `${step.kind} ${step.subject ?? ""}`.trim(),
      Math.round((step.toMs! - step.fromMs) / 1000),
    ]),
  );
  expect(seconds).toMatchObject({
    admission: 0,
    volumes: 0,
    sandbox: 0,
    "pull big:1": 4,
    "run init": 2,
    "create main": 0,
    "startup-probe main": 1,
    "readiness-probe main": 0,
  });
  expect(timeline.map(({ outcome }) => outcome)).toEqual(Array(12).fill("done"));
  expect(await text("p")).toMatch(/^ {2}pull big:1 +\+\d+ms +4s {2}█+·+$/m);
});

test("a missing Secret is named, with the time since the wait began, until it is created", async () => {
  const { create, clock, api, pod, text } = await setUp();
  create(
    { volumeMounts: [{ name: "v", mountPath: "/v" }] },
    { volumes: [{ name: "v", secret: { secretName: "db" } }] },
  );
  await clock.advance(200_000);
  expect(await text("default/p")).toMatch(
    /Waiting for the Secret default\/db, which does not exist\n {2}Since +3m 20s ago/,
  );
  api.create(secrets, { metadata: { name: "db", namespace: "default" }, data: {} });
  await clock.advance(1000);
  expect(await pod()).toMatchObject({ health: "ready", findings: [] });
});

test("the next try of a mount, a pull and a crash is when it really comes", async () => {
  const cases: [Partial<Container>, Partial<PodSpec>, string, RegExp][] = [
    [
      { volumeMounts: [{ name: "v", mountPath: "/v" }] },
      { volumes: [{ name: "v", hostPath: { path: "/absent", type: "Directory" } }] },
      "FailedMount",
      /\/absent$/,
    ],
    [{ image: "absent:1" }, {}, "ImagePullBackOff", /PullImage/],
    [{ command: sh("exit 3") }, {}, "CrashLoopBackOff", /CreateContainer/],
  ];
  for (const [main, spec, reason, attempt] of cases) {
    const { create, clock, pod, trace } = await setUp();
    create(main, spec);
    await clock.advance(100_000);
    const [finding] = (await pod()).findings;
    expect(finding).toMatchObject({ reason, failing: true });
    const tries = () => trace.filter((line) => attempt.test(line)).length;
    const before = tries();
    await clock.advance(finding!.nextTryAtMs! - clock.nowMs() - 100);
    expect(tries()).toBe(before);
    await clock.advance(300);
    expect(tries()).toBeGreaterThan(before);
  }
});

test("a pod that goes on failing has no more steps than it had at first", async () => {
  const { create, clock, pod } = await setUp();
  create(
    {},
    { containers: [makeContainer("crash", { command: sh("exit 3") }), makeContainer("pull", { image: "absent:1" })] },
  );
  await clock.advance(60_000);
  const first = await pod();
  await clock.advance(400_000);
  const later = await pod();
  expect(later.timeline.map(({ kind }) => kind)).toEqual(first.timeline.map(({ kind }) => kind));
  const pulling = ({ findings }: typeof first) => findings.find(({ container }) => container === "pull")!;
  expect(pulling(later).sinceMs).toBe(pulling(first).sinceMs);
});

test("a container that we killed is explained by the probe or the hook, and not by its exit code", async () => {
  const failing = { exec: { command: sh("echo broken; exit 1") } };
  const cases: [Partial<Container>, object][] = [
    [
      { livenessProbe: { ...failing, periodSeconds: 1 } },
      { summary: expect.stringContaining("liveness probe failed"), output: "broken" },
    ],
    [{ startupProbe: { ...failing, periodSeconds: 1 } }, { summary: expect.stringContaining("startup probe failed") }],
    [{ lifecycle: { postStart: failing } }, { summary: expect.stringContaining("postStart hook failed") }],
  ];
  for (const [main, expected] of cases) {
    const { create, clock, pod } = await setUp();
    create(main);
    await clock.advance(60_000);
    expect((await pod()).findings).toMatchObject([{ reason: "CrashLoopBackOff", ...expected }]);
  }
});

test("work that hangs is named: a pull, a sandbox, a hook, a stop", async () => {
  const { create, clock, cri, api, pod } = await setUp();
  const reasons = async () => (await clock.advance(20_000), (await pod()).findings.map(({ reason }) => reason));
  cri.publishImage("big:1", { pullMs: 50_000 });
  const hang = new AbortController();
  cri.intercept("runPodSandbox", () => untilAborted(hang.signal));
  create(
    {
      image: "big:1",
      command: sh("trap '' TERM; sleep infinity"),
      lifecycle: { postStart: { sleep: { seconds: 20 } } },
    },
    { terminationGracePeriodSeconds: 60 },
  );
  expect(await reasons()).toEqual(["CreatingSandbox", "Pulling"]);
  hang.abort();
  expect(await reasons()).toEqual(["Pulling"]);
  expect(await reasons()).toEqual(["PostStartHook"]);
  expect(await reasons()).toEqual([]);
  api.delete(pods, { namespace: "default", name: "p" });
  expect(await reasons()).toEqual(["ContainerStopping"]);
  const { health, findings } = await pod();
  expect(health).toBe("stopping");
  expect((findings[0]!.nextTryAtMs! - clock.nowMs()) / 1000).toBeCloseTo(40, 0);
});

test("a runtime's error that may quote a variable is kept apart from the safe ones", async () => {
  const { create, clock, cri, pod } = await setUp();
  cri.intercept("startContainer", () => {
    throw new CriError("UNKNOWN", 'exec: "hunter2": executable file not found in $PATH');
  });
  create({ command: ["$(WORD)"], env: [{ name: "WORD", value: "hunter2" }] });
  await clock.advance(5000);
  const { output, ...rest } = (await pod()).findings[0]!;
  expect(output).toContain("hunter2");
  expect(rest.summary).toBe("Its command cannot be run");
  expect(JSON.stringify(rest)).not.toContain("hunter2");
});

test("the node's troubles come and go, and are told with no API server", async () => {
  const { clock, cri, api, host, json, text, create } = await setUp();
  const reasons = async () => (await clock.advance(40_000), (await json()).troubles.map(({ reason }) => reason));
  expect(await text()).toBe("The node node has no trouble of its own. It has no pods.\n");
  cri.set({ networkReady: false });
  host.put(`${MANIFESTS}/bad.yaml`, "kind: [");
  expect(await reasons()).toEqual(["NetworkNotReady", "BrokenManifest"]);
  create();
  await clock.advance(1000);
  api.setDown(true);
  cri.set({ availability: "down" });
  expect(await reasons()).toEqual(["RuntimeDown", "ApiUnreachable", "BrokenManifest"]);
  expect(await text()).toMatch(/^ {2}default\/p +failing +41s +Waiting for the pod network$/m);
  expect(await text("p")).toContain("The node has troubles too");
  api.setDown(false);
  cri.set({ availability: "up", networkReady: true });
  host.now.remove(`${MANIFESTS}/bad.yaml`);
  expect(await reasons()).toEqual([]);
  api.delete(nodes, { name: "node" });
  expect(await reasons()).toEqual(["NotRegistered"]);
});

test("a restarted agent takes the socket over, and says that it did not see the start", async () => {
  const { create, clock, agent, boot, pod, run, host } = await setUp();
  create();
  await clock.advance(5000);
  await agent.crash();
  expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining("no kubelet answers") });
  const next = boot();
  await clock.advance(5000);
  expect(await pod()).toMatchObject({ health: "ready", adopted: true, timeline: [] });
  expect((await host.files.stat("/run/kubelet-ts"))?.mode).toBe(0o700);
  await next.crash();
});

test("a static pod is found by its manifest's name, and a pod that has gone is not", async () => {
  const { host, clock, json, run } = await setUp();
  host.put(
    `${MANIFESTS}/web.json`,
    JSON.stringify({
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "web" },
      spec: { containers: [makeContainer("main")] },
    }),
  );
  await clock.advance(5000);
  expect((await json("default/web")).pods).toMatchObject([{ name: "web-node", health: "ready" }]);
  host.now.remove(`${MANIFESTS}/web.json`);
  await clock.advance(5000);
  expect(await run("default/web")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("has no pod default/web"),
  });
});

test("the dashboard listens only when it is asked to, and then shows the node's pods and thresholds", async () => {
  const url = "http://127.0.0.1:4194";
  const { signal } = new AbortController();
  await expect((await setUp()).network.request({ url }, signal)).rejects.toThrow("ECONNREFUSED");

  const { create, clock, network } = await setUp({ dashboardPort: 4194 });
  const get = async (path: string) =>
    JSON.parse(decodeText(await readAll((await network.request({ url: url + path }, signal)).body, 2 ** 20)));
  create();
  await clock.advance(2000);
  expect((await clock.drive(get("/api/pods"))).pods).toMatchObject([{ name: "p", health: "ready" }]);
  expect((await clock.drive(get("/api/node"))).headroom).toContainEqual(
    expect.objectContaining({ signal: "nodefs.available" }),
  );
});
