import { create } from "@bufbuild/protobuf";
import { createWakeup, runTogether, sleep } from "@kubelet-ts/base";
import { createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { CriError } from "@kubelet-ts/cri-client";
import { ContainerState, PodIPSchema } from "@kubelet-ts/cri-client/api";
import { createFakeRuntime } from "@kubelet-ts/cri-client/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { latestInstance, type Container, type Pod, type Progress, type ProbeVerdict } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { createPodRuntime, type News, type PodRuntimeOptions } from "./index.ts";

const shell = (name: string, script: string, fields: Partial<Container> = {}) =>
  makeContainer(name, { command: ["sh", "-c", script], ...fields });
const sidecar = (name: string, fields: Partial<Container> = {}) =>
  makeContainer(name, { restartPolicy: "Always", ...fields });

/** Drives one pod as a worker would. It looks every 100 ms in place of the runtime's events. */
function setUp(initial: Pod, overrides: Partial<PodRuntimeOptions> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const cri = createFakeRuntime({ clock, latencyMs: 1 });
  const events = createRecordedEvents();
  cri.loadImage("busybox:1");
  cri.loadImage("busybox:2");
  const state = {
    pod: initial,
    stopByMs: undefined as number | undefined,
    progress: { kind: "waiting", waits: [] } as Progress,
    probes: {} as Record<string, ProbeVerdict>,
  };

  function boot() {
    const podRuntime = createPodRuntime({
      runtime: cri.client().runtime,
      images: { ensure: async (_, { image = "" }) => ({ kind: "ready", imageRef: image, username: "" }) },
      volumes: {
        mountSource: async (_, __, { name }) => ({ hostPath: `/v/${name}`, readOnly: false, selinuxRelabel: false }),
        deviceOf: () => undefined,
        groupsOf: () => [],
      },
      node: {
        name: "node",
        ips: () => ["192.0.2.1"],
        capacity: () => ({ memory: "8Gi" }),
        allocatable: () => ({}),
        handlers: () => [],
      },
      cgroupParentOf: () => "/kubepods",
      httpGet: async () => ({ address: "", fellBackToHttp: false }),
      tailLog: async () => "end of log",
      random: createSeededRandom(1),
      ...{ host, clock, events },
      ...overrides,
    });
    const wakeup = createWakeup(clock);
    podRuntime.onChange(wakeup.wake);
    async function work(signal: AbortSignal) {
      for (;;) {
        podRuntime.invalidate(state.pod.metadata.uid);
        const { containers } = await podRuntime.observe(state.pod, signal);
        const running = containers.filter((instance) => instance.state === "running");
        const probes = new Map(
          running.map(({ id, name }) => [id, state.probes[name] ?? { started: true, ready: true }]),
        );
        state.progress =
          state.stopByMs === undefined
            ? podRuntime.sync(state.pod, { probes })
            : podRuntime.stop(state.pod, state.stopByMs);
        await wakeup.wait(signal, 100);
      }
    }
    const started = start(runTogether(podRuntime, { run: work }));
    onTestFinished(started.stop);
    return { podRuntime, crash: started.stop };
  }

  const timeline: string[] = [];
  const nameOf = (id: string) =>
    cri.containers().find((container) => container.status.id === id)?.config.metadata?.name;
  const note = (what: string) => void timeline.push(`${Math.floor(clock.monotonicMs() / 1000)}s ${what}`);
  cri.intercept("startContainer", ({ containerId }) => note(`start ${nameOf(containerId)}`));
  cri.intercept("stopContainer", ({ containerId, timeout }) => note(`stop ${nameOf(containerId)} within ${timeout}`));
  const agent = boot();
  return {
    ...{ clock, host, cri, events, state, timeline, boot },
    ...agent,
    latest: (name = "main") => latestInstance(agent.podRuntime.lastObserved(initial.metadata.uid), name),
    waits: () => (state.progress.kind === "waiting" ? state.progress.waits : []),
  };
}

describe("starting", () => {
  test("init containers run in order, and a sidecar holds back the rest until it has started", async () => {
    const initContainers = [shell("first", "sleep 2"), sidecar("proxy"), shell("second", "sleep 1")];
    const { clock, state, timeline } = setUp(makePod("p", { initContainers }));
    state.probes["proxy"] = { started: false, ready: false };
    await clock.advance(5000);
    state.probes = {};
    await clock.advance(5000);
    expect(timeline).toEqual(["0s start first", "2s start proxy", "5s start second", "6s start main"]);
  });

  test("containers are created together and started in order, but not past a postStart hook", async () => {
    const hooked = makeContainer("b", { lifecycle: { postStart: { sleep: { seconds: 3 } } } });
    const { clock, cri, timeline } = setUp(
      makePod("p", { containers: [makeContainer("a"), hooked, makeContainer("c")] }),
    );
    await clock.advance(2000);
    const changes = cri.calls.map(({ method }) => method).filter((method) => /^(create|start)Container/.test(method));
    expect(changes).toEqual(["createContainer", "createContainer", "startContainer", "startContainer"]);
    await clock.advance(2000);
    expect(timeline).toEqual(["0s start a", "0s start b", "3s start c"]);
  });

  test("a container that cannot be configured holds back no other, and says why", async () => {
    const broken = makeContainer("broken", { securityContext: { runAsNonRoot: true } });
    const { clock, timeline, waits } = setUp(makePod("p", { containers: [broken, makeContainer()] }));
    await clock.advance(500);
    expect(timeline).toEqual(["0s start main"]);
    expect(waits()).toMatchObject([{ container: "broken", reason: "CreateContainerConfigError" }]);
  });

  test("variables lead with the node's address family, while the hosts file keeps the runtime's order", async () => {
    const env = [{ name: "IPS", valueFrom: { fieldRef: { fieldPath: "status.podIPs" } } }];
    const { clock, cri, host } = setUp(makePod("p", { containers: [makeContainer("main", { env })] }));
    cri.intercept("podSandboxStatus", () => {
      Object.assign(cri.sandboxes()[0]!.status.network!, {
        ip: "fd00::2",
        additionalIps: [create(PodIPSchema, { ip: "10.0.0.2" })],
      });
    });
    await clock.advance(500);
    expect(cri.containers()[0]?.config.envs).toMatchObject([{ key: "IPS", value: "10.0.0.2,fd00::2" }]);
    const hosts = await clock.drive(host.files.readText("/var/lib/kubelet/pods/uid-p/etc-hosts"));
    expect(hosts).toContain("fd00::2\tp\n10.0.0.2\tp\n");
  });

  test.each(["runPodSandbox", "createContainer", "startContainer"] as const)(
    "a %s whose reply was lost is not done twice",
    async (method) => {
      const { clock, cri, latest } = setUp(makePod());
      cri.failNext(method, new CriError("DEADLINE_EXCEEDED", "lost"), { afterActing: true });
      await clock.advance(5000);
      expect(cri.requests(method)).toHaveLength(1);
      expect(latest()?.state).toBe("running");
    },
  );

  test("a setback that no longer applies is not reported", async () => {
    const { clock, cri, waits } = setUp(makePod());
    cri.failNext("runPodSandbox", new CriError("UNKNOWN", "no CNI"));
    await clock.advance(500);
    expect(waits()).toMatchObject([{ reason: "CreatePodSandboxError" }]);
    await clock.advance(5000);
    expect(waits()).toEqual([]);
  });

  test("an agent that is told to stop lets a start that is under way finish", async () => {
    const { clock, cri, crash } = setUp(makePod("web"));
    cri.intercept("startContainer", (_, signal) => sleep(clock, 1000, signal));
    await clock.advance(500);
    await clock.drive(crash());
    expect(cri.containers().map(({ status }) => status.state)).toEqual([ContainerState.CONTAINER_RUNNING]);
  });

  test("an event that tells nothing new costs no call, and any other a list", async () => {
    const { clock, cri, crash, podRuntime, state, latest } = setUp(makePod("web"));
    await clock.advance(1000);
    await clock.drive(crash());
    const callsAfter = async (type: News["type"], id = latest()!.id) => {
      const before = cri.calls.length;
      podRuntime.invalidate(state.pod.metadata.uid, { type, id });
      await clock.drive(podRuntime.observe(state.pod, new AbortController().signal));
      return cri.calls.length - before;
    };
    await callsAfter("changed");
    expect([await callsAfter("created"), await callsAfter("started")]).toEqual([0, 0]);
    expect([await callsAfter("died"), await callsAfter("created", "stranger")]).toEqual([2, 2]);
  });

  test("a new agent adopts what runs, and starts what was only created", async () => {
    const { clock, cri, crash, boot } = setUp(makePod("p", { containers: [makeContainer("a"), makeContainer("b")] }));
    await clock.advanceUntil(() => cri.requests("startContainer").length === 1);
    await clock.advance(1);
    await clock.drive(crash());
    boot();
    await clock.advance(5000);
    expect(cri.containers().map(({ status }) => status.state)).toEqual(Array(2).fill(ContainerState.CONTAINER_RUNNING));
  });
});

describe("restarting", () => {
  test("the first restart is free, and each later one waits twice as long", async () => {
    const { clock, cri, timeline, events, waits } = setUp(makePod("p", { containers: [shell("main", "exit 1")] }));
    await clock.advance(75_000);
    expect(timeline.map((entry) => parseInt(entry))).toEqual([0, 0, 10, 30, 70]);
    expect(waits()[0]?.message).toBe("back-off 1m20s restarting failed container=main pod=p_default(uid-p)");
    expect(events.reasons().filter((reason) => reason === "BackOff")).toHaveLength(4);
    expect(cri.containers()).toHaveLength(2);
  });

  test.each([
    ["Always", 0, false],
    ["OnFailure", 0, true],
    ["OnFailure", 1, false],
    ["Never", 1, true],
  ])("under %s, an exit with %d ends the pod: %s", async (restartPolicy, code, ends) => {
    const { clock, state, timeline } = setUp(
      makePod("p", { restartPolicy, containers: [shell("main", `exit ${code}`)] }),
    );
    await clock.advance(2000);
    expect([state.progress.kind === "done", timeline.length === 1]).toEqual([ends, ends]);
  });

  test("an OOM kill is one event, with the container's limit", async () => {
    const main = makeContainer("main", { resources: { limits: { memory: "32Mi" } } });
    const { clock, cri, latest, events } = setUp(makePod("p", { containers: [main] }));
    await clock.advance(1000);
    cri.exit(latest()!.id, 137, "OOMKilled");
    await clock.advance(1000);
    expect(events.all.filter(({ reason }) => reason === "OOMKilled")).toMatchObject([
      { type: "Warning", message: "Container main ran out of memory (limit 32Mi)" },
    ]);
  });

  test("a changed image restarts the container even under Never", async () => {
    const { clock, state, latest } = setUp(makePod("p", { restartPolicy: "Never" }));
    await clock.advance(1000);
    state.pod = makePod("p", { restartPolicy: "Never", containers: [makeContainer("main", { image: "busybox:2" })] });
    await clock.advance(1000);
    expect(latest()).toMatchObject({ state: "running", restartCount: 1 });
  });

  test("a failed probe stops the container with the probe's own grace period", async () => {
    const main = makeContainer("main", { livenessProbe: { terminationGracePeriodSeconds: 7 } });
    const { clock, state, timeline } = setUp(makePod("p", { restartPolicy: "OnFailure", containers: [main] }));
    await clock.advance(1000);
    state.probes["main"] = { started: true, ready: true, failed: "liveness" };
    await clock.advanceUntil(() => timeline.length === 3);
    expect(timeline).toEqual(["0s start main", "1s stop main within 7", "1s start main"]);
  });

  test.each(["has exited", "still runs"])(
    "a restart that is owed outlives a crash when the container %s",
    async (when) => {
      const { clock, cri, host, state, timeline, crash, boot } = setUp(makePod("p", { restartPolicy: "OnFailure" }));
      await clock.advance(1000);
      state.probes["main"] = { started: true, ready: true, failed: "liveness" };
      const cancel = cri.intercept("stopContainer", ({ containerId }) => {
        if (when === "has exited") cri.exit(containerId, 0);
        void crash();
      });
      await clock.advance(1000);
      cancel();
      state.probes = {};
      boot();
      await clock.advance(1000);
      expect(timeline.filter((entry) => entry.includes("start"))).toEqual(["0s start main", "2s start main"]);

      cri.exit(cri.containers().at(-1)!.status.id, 1);
      await clock.advance(15_000);
      expect(host.now.list("/var/lib/kubelet/pods/uid-p/kubelet-ts-restarts")).toEqual([]);
    },
  );

  test("a full disk does not keep a container that fails its probe from being restarted", async () => {
    const { clock, host, state, timeline } = setUp(makePod("p", { restartPolicy: "OnFailure" }));
    await clock.advance(1000);
    host.intercept = (_, path) => (path.includes("restarts") ? Promise.reject(new Error("ENOSPC")) : undefined);
    state.probes["main"] = { started: true, ready: true, failed: "liveness" };
    await clock.advanceUntil(() => timeline.length === 3);
    expect(timeline.at(-1)).toBe("1s start main");
  });

  test("an init container that is stopped for a new image has not passed, though it exits with 0", async () => {
    const podWith = (image: string) => makePod("p", { initContainers: [makeContainer("init", { image })] });
    const { clock, state, timeline } = setUp(podWith("busybox:1"));
    await clock.advance(1000);
    state.pod = podWith("busybox:2");
    await clock.advance(900);
    expect(timeline).toEqual(["0s start init", "1s stop init within 30", "1s start init"]);
  });

  test("a clock that is set back does not lengthen a back-off", async () => {
    const { clock, timeline } = setUp(makePod("p", { containers: [shell("main", "exit 1")] }));
    await clock.advance(5000);
    clock.jump(-3_600_000);
    await clock.advance(6000);
    expect(timeline.map((entry) => parseInt(entry))).toEqual([0, 0, 10]);
  });

  test("a lost sandbox is torn down and replaced, and init containers run again", async () => {
    const { clock, cri, timeline, events } = setUp(makePod("p", { initContainers: [shell("init", "true")] }));
    await clock.advance(1000);
    cri.killSandbox(cri.sandboxes()[0]!.status.id);
    await clock.advance(900);
    expect(timeline.slice(2)).toEqual(["1s stop main within 30", "1s start init", "1s start main"]);
    expect(cri.requests("stopPodSandbox")).toHaveLength(1);
    expect(events.reasons()).toContain("SandboxChanged");
  });

  test("a sandbox that keeps dying is made at most once a second", async () => {
    const { clock, cri } = setUp(makePod());
    cri.intercept("podSandboxStatus", ({ podSandboxId }) => cri.killSandbox(podSandboxId));
    await clock.advance(4500);
    expect(cri.requests("runPodSandbox")).toHaveLength(5);
  });

  test("a finished container that the runtime has lost does not run again", async () => {
    const containers = [shell("done", "true"), makeContainer()];
    const { clock, cri, latest, timeline } = setUp(makePod("p", { restartPolicy: "Never", containers }));
    await clock.advance(1000);
    await clock.drive(cri.client().runtime.removeContainer({ containerId: latest("done")!.id }));
    await clock.advance(1000);
    expect(latest("done")).toMatchObject({ state: "removed", exitCode: 0 });
    expect(timeline).toHaveLength(2);
  });

  test("on a wiped runtime, the restart count goes on from the pod's status", async () => {
    const reported = { name: "main", containerID: "x://old", restartCount: 4, state: { running: {} } };
    const status = { containerStatuses: [{ ...reported, image: "", imageID: "", ready: true }] };
    const { clock, latest } = setUp({ ...makePod(), status });
    await clock.advance(1000);
    expect(latest()).toMatchObject({ state: "running", restartCount: 5 });
  });

  test("a resize is made in place, unless its policy asks for a restart", async () => {
    const resizePolicy = [{ resourceName: "memory", restartPolicy: "RestartContainer" }];
    const sized = (cpu: string, memory: string) =>
      makePod("p", { containers: [makeContainer("main", { resizePolicy, resources: { limits: { cpu, memory } } })] });
    const { clock, state, latest } = setUp(sized("1", "1Gi"));
    await clock.advance(1000);
    state.pod = sized("2", "1Gi");
    await clock.advance(1000);
    expect(latest()).toMatchObject({ restartCount: 0, resources: { cpuQuotaMicros: 200_000n } });
    state.pod = sized("2", "2Gi");
    await clock.advance(1000);
    expect(latest()).toMatchObject({ restartCount: 1, resources: { memoryLimitBytes: 2n ** 31n } });
  });

  test("the runtime is told a resized pod's totals, though it may not have the call", async () => {
    const { clock, cri, podRuntime } = setUp(makePod());
    await clock.advance(1000);
    const containers = ["a", "b"].map((name) => makeContainer(name, { resources: { limits: { memory: "1Gi" } } }));
    const resized = makePod(undefined, { containers, overhead: { memory: "1Mi" } });
    await clock.drive(podRuntime.resizeSandbox(resized, new AbortController().signal));
    expect(cri.requests("updatePodSandboxResources")).toMatchObject([
      {
        podSandboxId: cri.sandboxes()[0]?.status.id,
        resources: { memoryLimitInBytes: 2n ** 31n },
        overhead: { memoryLimitInBytes: 2n ** 20n },
      },
    ]);
  });
});

describe("stopping", () => {
  test("a container whose postStart hook was interrupted never shows as running", async () => {
    const lifecycle = { postStart: { sleep: { seconds: 999 } }, preStop: { sleep: { seconds: 5 } } };
    const { clock, state, podRuntime, latest } = setUp(
      makePod("p", { containers: [makeContainer("main", { lifecycle })] }),
    );
    await clock.advance(1000);
    state.stopByMs = 30_000;
    await clock.advance(1000);
    const shown = podRuntime.observe(state.pod, new AbortController().signal);
    await clock.advance(100);
    expect([latest()?.state, (await shown).containers[0]?.state]).toEqual(["running", "created"]);
  });

  test("sidecars stop last and in reverse, within one grace period", async () => {
    const main = makeContainer("main", { lifecycle: { preStop: { sleep: { seconds: 4 } } } });
    const { clock, cri, state, timeline } = setUp(
      makePod("p", { initContainers: [sidecar("a"), sidecar("b")], containers: [main] }),
    );
    await clock.advance(1000);
    state.stopByMs = 11_000;
    await clock.advanceUntil(() => state.progress.kind === "done");
    expect(timeline.slice(3)).toEqual(["5s stop main within 6", "5s stop b within 6", "5s stop a within 6"]);
    expect(cri.requests("stopPodSandbox")).toHaveLength(1);
  });

  test("a shortened grace period overtakes the stop under way", async () => {
    const { clock, cri, state } = setUp(makePod());
    cri.set({ behaviour: () => ({ stopAfterMs: Infinity }) });
    await clock.advance(1000);
    state.stopByMs = 301_000;
    await clock.advance(1000);
    state.stopByMs = 7000;
    await clock.advanceUntil(() => state.progress.kind === "done");
    expect(Math.floor(clock.monotonicMs() / 1000)).toBe(7);
  });

  test("a hung postStart hook is interrupted", async () => {
    const main = makeContainer("main", { lifecycle: { postStart: { exec: { command: ["sleep", "9999"] } } } });
    const { clock, state } = setUp(makePod("p", { containers: [main] }));
    await clock.advance(1000);
    state.stopByMs = 31_000;
    await clock.advance(500);
    expect(state.progress.kind).toBe("done");
  });

  test("removal leaves nothing in the runtime or on the disk", async () => {
    const { clock, cri, host, state, podRuntime, crash } = setUp(makePod());
    await clock.advance(1000);
    state.stopByMs = 2000;
    await clock.advanceUntil(() => state.progress.kind === "done");
    await clock.drive(crash());
    const signal = new AbortController().signal;
    expect(await clock.drive(podRuntime.discover(signal))).toMatchObject([
      { running: false, pod: { metadata: { name: "web" }, spec: { terminationGracePeriodSeconds: 30 } } },
    ]);
    await clock.drive(podRuntime.remove(state.pod, signal));
    expect([...cri.sandboxes(), ...cri.containers(), ...host.now.list("/var/log/containers")]).toEqual([]);
    expect(await clock.drive(podRuntime.discover(signal))).toEqual([]);
  });

  test.each([
    ["last words", "File", "last words"],
    ["", "FallbackToLogsOnError", "end of log"],
    ["x".repeat(5000), "File", "x".repeat(4096)],
  ])("termination message %#", async (written, terminationMessagePolicy, expected) => {
    const containers = [makeContainer("main", { terminationMessagePolicy })];
    const { clock, cri, host, latest } = setUp(makePod("p", { restartPolicy: "Never", containers }));
    await clock.advance(1000);
    host.put(cri.containers()[0]!.config.mounts.at(-1)!.hostPath, written);
    cri.exit(latest()!.id, 1);
    await clock.advance(1000);
    expect(latest()?.message).toBe(expected);
  });
});

describe("an embedder's hooks", () => {
  test("a preStart hook is timed out and retried, and the container starts only once it passes", async () => {
    let tries = 0;
    const run = () => (++tries < 3 ? new Promise<void>(() => {}) : Promise.resolve());
    const preStart = [{ name: "audit", run, timeoutMs: 1000, retry: { attempts: 3, delayMs: 500 } }];
    const { clock, timeline } = setUp(makePod(), { hooks: { preStart } });
    await clock.advance(5000);
    expect(timeline).toEqual(["3s start main"]);
  });

  test("a postStop hook ends before the restart and before the pod counts as stopped", async () => {
    const run = (_: unknown, signal: AbortSignal): Promise<void> => sleep(clock, 2000, signal);
    const { clock, cri, state, latest, timeline } = setUp(makePod(), {
      hooks: { postStop: [{ name: "sweep", run, timeoutMs: 5000 }] },
    });
    await clock.advance(1000);
    cri.exit(latest()!.id, 1);
    await clock.advance(3000);
    state.stopByMs = 30_000;
    await clock.advanceUntil(() => state.progress.kind === "done");
    expect(timeline).toEqual(["0s start main", "3s start main", "4s stop main within 26"]);
    expect(Math.floor(clock.monotonicMs() / 1000)).toBe(6);
  });
});

test("containers are all stopped at once and sandboxes four at a time, though a hung one holds nobody up", async () => {
  const { clock, cri, podRuntime } = setUp(makePod());
  const { signal } = new AbortController();
  const others = ["a", "b", "c", "d", "e", "f"].map((name) => makePod(name));
  const callsOf = (wanted: string) => cri.calls.filter(({ method }) => method === wanted).length;
  async function passes(count: number, pass: (pod: Pod) => unknown) {
    for (let done = 0; done < count; done++) {
      for (const pod of others) podRuntime.invalidate(pod.metadata.uid);
      await clock.drive(Promise.all(others.map((pod) => podRuntime.observe(pod, signal).then(() => pass(pod)))));
      await clock.advance(100);
    }
  }
  await passes(5, (pod) => podRuntime.sync(pod, { probes: new Map() }));
  cri.intercept("stopPodSandbox", () => sleep(clock, 60_000, signal));
  await passes(5, (pod) => podRuntime.stop(pod, 30_000));
  expect([callsOf("stopContainer"), callsOf("stopPodSandbox")]).toEqual([6, 4]);
  await clock.advance(1000);
  expect(callsOf("stopPodSandbox")).toBe(6);
});
