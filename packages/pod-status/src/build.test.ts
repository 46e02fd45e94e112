import {
  isTerminalPhase,
  NOTHING_OBSERVED,
  type ObservedContainer,
  type Pod,
  type PodStatus,
} from "@kubelet-ts/kube-model";
import { makeContainer, makeObservedContainer, makeObservedSandbox, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { allContainerStatuses, buildPodStatus } from "./build.ts";
import { conditionOf, holds } from "./ownership.ts";
import type { PodReport } from "./report.ts";

const running = makeObservedContainer;
const exited = (name: string, exitCode: number, fields: Partial<ObservedContainer> = {}) =>
  running(name, { state: "exited", exitCode, reason: exitCode ? "Error" : "Completed", finishedAtMs: 4000, ...fields });

/** Containers in a sandbox that is up for as long as the pod has not stopped. Those that run pass their probes. */
function reportOf(pod: Pod, containers: ObservedContainer[], fields: Partial<PodReport> = {}): PodReport {
  const { stage = "running" } = fields;
  const up = stage === "running" || stage === "stopping";
  return {
    pod,
    observed: { sandboxes: [makeObservedSandbox(up ? {} : { ready: false, ips: [] })], containers },
    waits: [],
    probes: new Map(containers.map(({ id }) => [id, { started: true, ready: true }])),
    stage,
    ...fields,
  };
}

/** Builds one status after another, a second apart. */
function history(nodeIps = ["192.0.2.10"]) {
  let [previous, nowMs] = [{} as PodStatus, 0];
  return (report: PodReport) =>
    (previous = buildPodStatus(report, { previous, inApi: report.pod.status, nodeIps, nowMs: (nowMs += 1000) }));
}

const brief = (status: PodStatus, type: string) => {
  const condition = conditionOf(status, type);
  return [condition?.status, condition?.reason, condition?.message].filter(Boolean).join(" / ");
};
const main = (status: PodStatus) => status.containerStatuses![0]!;
const at = (second: number) => `1970-01-01T00:00:0${second}Z`;

describe("a restart", () => {
  const pod = makePod("web", { containers: [makeContainer("app")] });
  const crashed = exited("app", 1);
  const created = running("app", { restartCount: 1, state: "created" });

  test("is counted only together with its outcome", () => {
    const next = history();
    const before = main(next(reportOf(pod, [crashed])));
    expect(main(next(reportOf(pod, [created, crashed])))).toEqual(before);
    expect(main(next(reportOf(pod, [{ ...created, state: "running" }, crashed])))).toMatchObject({
      restartCount: 1,
      ready: true,
      lastState: { terminated: { exitCode: 1 } },
    });
  });

  test("that cannot start is counted, and stays counted while it is tried again", () => {
    const next = history();
    const waits = [{ container: "app", reason: "RunContainerError", message: "no" }];
    expect(main(next(reportOf(pod, [created, crashed], { waits })))).toMatchObject({
      restartCount: 1,
      state: { waiting: { reason: "RunContainerError" } },
    });
    expect(main(next(reportOf(pod, [created, crashed])))).toMatchObject({ restartCount: 1, containerID: created.uri });
  });
});

describe("a start", () => {
  test("is written field for field as the Go kubelet writes it", () => {
    const resources = { requests: { cpu: "10m", memory: "10Mi" }, limits: { cpu: "100m", memory: "50Mi" } };
    const volumeMounts = [
      { name: "v", mountPath: "/v" },
      { name: "v", mountPath: "/r", readOnly: true },
    ];
    const pod = makePod("web", { containers: [makeContainer("main", { resources, volumeMounts })] }, { generation: 1 });
    const next = history();
    const mounts = [volumeMounts[0], { ...volumeMounts[1], recursiveReadOnly: "Disabled" }];
    const common = {
      observedGeneration: 1,
      startTime: at(1),
      qosClass: "Burstable",
      hostIP: "192.0.2.10",
      hostIPs: [{ ip: "192.0.2.10" }],
    };
    const condition = (type: string, status: string, second: number, fields = {}) => ({
      type,
      status,
      observedGeneration: 1,
      lastTransitionTime: at(second),
      ...fields,
    });
    const unready = { reason: "ContainersNotReady", message: "containers with unready status: [main]" };

    expect(next(reportOf(pod, [], { observed: NOTHING_OBSERVED }))).toEqual({
      ...common,
      phase: "Pending",
      conditions: [
        condition("PodReadyToStartContainers", "False", 1),
        condition("Initialized", "True", 1),
        condition("Ready", "False", 1, unready),
        condition("ContainersReady", "False", 1, unready),
        condition("PodScheduled", "True", 1),
      ],
      containerStatuses: [
        {
          name: "main",
          state: { waiting: { reason: "ContainerCreating" } },
          lastState: {},
          ready: false,
          started: false,
          restartCount: 0,
          image: "busybox:1",
          imageID: "",
          volumeMounts: mounts,
        },
      ],
    });
    const user = { uid: 0, gid: 0, supplementalGroups: [0] };
    expect(next(reportOf(pod, [running("main", { user })]))).toEqual({
      ...common,
      phase: "Running",
      podIP: "10.0.0.2",
      podIPs: [{ ip: "10.0.0.2" }],
      conditions: [
        condition("PodReadyToStartContainers", "True", 2),
        condition("Initialized", "True", 1),
        condition("Ready", "True", 2),
        condition("ContainersReady", "True", 2),
        condition("PodScheduled", "True", 1),
      ],
      containerStatuses: [
        {
          name: "main",
          state: { running: { startedAt: at(3) } },
          lastState: {},
          ready: true,
          started: true,
          restartCount: 0,
          image: "docker.io/library/busybox:1",
          imageID: "docker.io/library/busybox@sha256:1",
          containerID: "fake://main-0",
          allocatedResources: resources.requests,
          resources,
          user: { linux: user },
          volumeMounts: mounts,
        },
      ],
    });
  });

  test("is initialized once sidecars have started and init containers have succeeded", () => {
    const pod = makePod("web", {
      initContainers: [makeContainer("s", { restartPolicy: "Always" }), makeContainer("i")],
    });
    const next = history();
    let status = next(reportOf(pod, []));
    expect(brief(status, "Initialized")).toBe(
      "False / ContainersNotInitialized / containers with incomplete status: [s i]",
    );
    expect(brief(status, "Ready")).toBe("False / ContainersNotReady / containers with unready status: [s main]");
    expect(main(status).state).toEqual({ waiting: { reason: "PodInitializing" } });

    status = next(reportOf(pod, [running("i"), running("s")]));
    expect(conditionOf(status, "Initialized")?.message).toBe("containers with incomplete status: [i]");
    expect(status.initContainerStatuses![1]).toMatchObject({ started: true, ready: false });

    status = next(reportOf(pod, [exited("i", 0), running("s")]));
    expect([status.phase, brief(status, "Initialized")]).toEqual(["Pending", "True"]);
    expect(status.initContainerStatuses![1]).toMatchObject({ started: false, ready: true });

    // The init container has been collected, and the sidecar has crashed.
    status = next(reportOf(pod, [running(), exited("s", 1)]));
    expect([status.phase, brief(status, "Initialized")]).toEqual(["Running", "True"]);
    expect(status.initContainerStatuses![1]!.state?.terminated?.reason).toBe("Completed");
    expect(conditionOf(status, "Ready")?.message).toBe("containers with unready status: [s]");
  });

  test("is not ready before its probes and its readiness gates say so", () => {
    const pod = makePod("web", { readinessGates: [{ conditionType: "x/y" }] });
    const gated = (status: string) => ({ ...pod, status: { conditions: [{ type: "x/y", status }] } });
    const next = history();
    expect(main(next(reportOf(pod, [running()], { probes: new Map() })))).toMatchObject({
      started: false,
      ready: false,
    });
    expect(brief(next(reportOf(pod, [running()])), "Ready")).toBe(
      'False / ReadinessGatesNotReady / corresponding condition of pod readiness gate "x/y" does not exist.',
    );
    expect(conditionOf(next(reportOf(gated("False"), [running()])), "Ready")?.message).toBe(
      'the status of pod readiness gate "x/y" is not "True", but False',
    );
    expect(brief(next(reportOf(gated("True"), [running()])), "Ready")).toBe("True");
  });

  test("an ephemeral container has no say in the phase or the readiness", () => {
    const pod = makePod("web", { ephemeralContainers: [makeContainer("debug")] });
    const status = history()(reportOf(pod, [exited("debug", 1), running()]));
    expect([status.phase, brief(status, "Ready")]).toEqual(["Running", "True"]);
    expect(status.ephemeralContainerStatuses).toMatchObject([{ ready: false, state: { terminated: { exitCode: 1 } } }]);
    expect(status.ephemeralContainerStatuses![0]!.started).toBeUndefined();
  });

  test("addresses follow the node's first family, one of each, and a host-network pod has the node's", () => {
    const nodeIps = ["2001:db8::1", "192.0.2.10"];
    const sandboxes = [makeObservedSandbox({ ips: ["10.0.0.2", "10.0.0.3", "fd00::2"] })];
    const status = history(nodeIps)(reportOf(makePod(), [], { observed: { sandboxes, containers: [] } }));
    expect(status).toMatchObject({ podIP: "fd00::2", podIPs: [{ ip: "fd00::2" }, { ip: "10.0.0.2" }] });
    const onHost = history(nodeIps)(
      reportOf(makePod("web", { hostNetwork: true }), [], { observed: NOTHING_OBSERVED }),
    );
    expect(onHost.podIPs).toEqual(nodeIps.map((ip) => ({ ip })));
  });
});

describe("a restart", () => {
  test("a back-off shows the dead instance as the last state, also after the runtime has let it go", () => {
    const [pod, next] = [makePod(), history()];
    const waits = [{ container: "main", reason: "CrashLoopBackOff", message: "back-off 10s" }];
    const crashed = { terminated: { exitCode: 1, reason: "Error", containerID: "fake://main-0" } };
    const status = next(reportOf(pod, [exited("main", 1)], { waits }));
    expect(status.phase).toBe("Running");
    expect(main(status).state).toEqual({ waiting: { reason: "CrashLoopBackOff", message: "back-off 10s" } });
    expect(main(status).lastState).toMatchObject(crashed);
    for (let again = 0; again < 2; again++) {
      const restarted = main(next(reportOf(pod, [running("main", { restartCount: 1 })])));
      expect(restarted).toMatchObject({ restartCount: 1, ready: true, lastState: crashed });
    }
  });

  test("a container that vanished while it ran is counted once, with an unknown end", () => {
    const [pod, next] = [makePod(), history()];
    next(reportOf(pod, [running()]));
    next(reportOf(pod, []));
    const status = next(reportOf(pod, []));
    expect(status.phase).toBe("Running");
    expect(main(status)).toMatchObject({
      restartCount: 1,
      state: { waiting: { reason: "ContainerCreating" } },
      lastState: { terminated: { exitCode: 137, reason: "ContainerStatusUnknown" } },
    });
  });

  test("a container that was removed before it was seen to exit has not succeeded", () => {
    const status = history()(reportOf(makePod(), [running("main", { state: "removed" })], { stage: "stopped" }));
    expect([status.phase, main(status).state?.terminated?.reason]).toEqual(["Failed", "ContainerStatusUnknown"]);
  });
});

describe("an end", () => {
  const job = makePod("job", {
    restartPolicy: "Never",
    initContainers: [makeContainer("s", { restartPolicy: "Always" })],
  });

  test("is final only once the pod has stopped, keeps the address, and ignores a sidecar's exit code", () => {
    const next = history();
    expect(next(reportOf(job, [exited("main", 0), running("s")], { stage: "stopping" })).phase).toBe("Running");
    const status = next(reportOf(job, [exited("main", 0), exited("s", 143)], { stage: "stopped" }));
    expect(status).toMatchObject({ phase: "Succeeded", podIP: "10.0.0.2" });
    expect(["PodReadyToStartContainers", "Initialized", "Ready"].map((type) => brief(status, type))).toEqual([
      "False",
      "True / PodCompleted",
      "False / PodCompleted",
    ]);
    expect(next(reportOf(job, [], { stage: "released", observed: NOTHING_OBSERVED }))).toBe(status);
  });

  test("a failed init container fails the pod and leaves those behind it waiting", () => {
    const pod = makePod("job", { restartPolicy: "Never", initContainers: [makeContainer("i"), makeContainer("j")] });
    const status = history()(reportOf(pod, [exited("i", 3)], { stage: "stopped" }));
    expect([status.phase, brief(status, "Ready")]).toEqual(["Failed", "False / PodFailed"]);
    expect(allContainerStatuses(status).map(({ state }) => Object.keys(state!)[0])).toEqual([
      "terminated",
      "waiting",
      "waiting",
    ]);
  });

  test.each([
    [makePod(), ["ContainerStatusUnknown"]],
    [makePod("web", { initContainers: [makeContainer("i")] }), ["ContainerStatusUnknown", "PodInitializing"]],
  ])("a pod deleted before it started fails, and the container whose turn it was ends unknown", (pod, reasons) => {
    const status = history()(reportOf(pod, [], { stage: "stopped" }));
    expect([status.phase, conditionOf(status, "Ready")?.reason]).toEqual(["Failed", "ContainersNotReady"]);
    expect(allContainerStatuses(status).map(({ state }) => (state?.terminated ?? state?.waiting)?.reason)).toEqual(
      reasons,
    );
  });

  test("a verdict makes the pod unready at once, and fails it whatever its containers exit with", () => {
    const condition = { type: "DisruptionTarget", status: "True", reason: "TerminationByKubelet" };
    const [verdict, next] = [{ reason: "Evicted", message: "low on memory", condition }, history()];
    const stopping = next(reportOf(makePod(), [running()], { stage: "stopping", verdict }));
    expect([stopping.phase, stopping.reason, brief(stopping, "Ready")]).toEqual([
      "Running",
      undefined,
      "False / PodFailed",
    ]);
    const stopped = next(reportOf(makePod(), [exited("main", 0)], { stage: "stopped", verdict }));
    expect(stopped).toMatchObject({ phase: "Failed", reason: "Evicted", message: "low on memory" });
    expect(brief(stopped, "DisruptionTarget")).toBe("True / TerminationByKubelet");
  });

  test("a rejection says only that", () => {
    const verdict = { reason: "OutOfcpu", message: "Node didn't have enough resource: cpu" };
    const observed = { sandboxes: [], containers: [] };
    expect(history()(reportOf(makePod(), [], { stage: "stopping", verdict, rejected: true, observed }))).toEqual({
      phase: "Failed",
      reason: "OutOfcpu",
      message: "Pod was rejected: Node didn't have enough resource: cpu",
      startTime: at(1),
      qosClass: "BestEffort",
    });
  });

  test("a rejected pod that has a sandbox fails only once that has stopped", () => {
    const verdict = { reason: "NodePorts", message: "no free ports" };
    const next = history();
    const phaseAt = (stage: PodReport["stage"]) =>
      next(reportOf(makePod(), [], { stage, verdict, rejected: true })).phase;
    expect([phaseAt("stopping"), phaseAt("stopped")]).toEqual(["Pending", "Failed"]);
  });

  test("a pod that is rejected after it has run keeps its restart counts", () => {
    const verdict = { reason: "NodePorts", message: "no free ports" };
    const instances = [{ ...exited("main", 1), restartCount: 3 }];
    const status = history()(reportOf(makePod(), instances, { stage: "stopped", verdict, rejected: true }));
    expect(status).toMatchObject({ phase: "Failed", reason: "NodePorts", message: "Pod was rejected: no free ports" });
    expect(main(status).restartCount).toBe(3);
  });

  test("a final phase that a controller set stands, and the containers are still reported", () => {
    const [pod, next] = [{ ...makePod(), status: { phase: "Failed", reason: "Fenced" } }, history()];
    next(reportOf(makePod(), [running()]));
    expect(next(reportOf(pod, [running()], { stage: "stopping" })).phase).toBe("Failed");
    const status = next(reportOf(pod, [exited("main", 0)], { stage: "stopped" }));
    expect([status.phase, status.reason, main(status).state?.terminated?.exitCode]).toEqual(["Failed", "Fenced", 0]);
  });
});

describe("a resize", () => {
  const sized = (cpu: string, memory: string) =>
    makePod(
      "web",
      { containers: [makeContainer("main", { resources: { requests: { cpu }, limits: { cpu, memory } } })] },
      { generation: 3 },
    );
  const resources = {
    cpuShares: 102n,
    cpuQuotaMicros: 10_000n,
    cpuPeriodMicros: 100_000n,
    memoryLimitBytes: 2n ** 26n,
  };
  const containers = [running("main", { resources })];

  test("shows what is allocated beside what is in force, in the API's spelling", () => {
    const status = history()(reportOf(sized("0.5", "128Mi"), containers, { resize: { inProgress: {} } }));
    expect(main(status)).toMatchObject({
      allocatedResources: { cpu: "500m" },
      resources: { requests: { cpu: "100m" }, limits: { cpu: "100m", memory: "64Mi" } },
    });
    expect(conditionOf(status, "PodResizeInProgress")).toMatchObject({ status: "True", observedGeneration: 3 });
  });

  test("the kernel's least share and quota are not taken for a resize", () => {
    const least = { ...resources, cpuShares: 2n, cpuQuotaMicros: 1000n };
    const status = history()(reportOf(sized("1m", "64Mi"), [running("main", { resources: least })]));
    expect(main(status).resources).toEqual({ requests: { cpu: "1m" }, limits: { cpu: "1m", memory: "64Mi" } });
  });

  test("its conditions hold still while it lasts, and go when it ends", () => {
    const [pod, next] = [sized("100m", "64Mi"), history()];
    const resize = {
      pending: { reason: "Deferred", message: "no room", generation: 2 },
      inProgress: { error: "busy" },
    } as const;
    const status = next(reportOf(pod, containers, { resize }));
    expect(brief(status, "PodResizePending")).toBe("True / Deferred / no room");
    expect(conditionOf(status, "PodResizePending")?.observedGeneration).toBe(2);
    expect(brief(status, "PodResizeInProgress")).toBe("True / Error / busy");
    expect(next(reportOf(pod, containers, { resize }))).toEqual(status);
    expect(next(reportOf(pod, containers)).conditions).toHaveLength(5);
  });
});

describe("over any sequence of observations", () => {
  const names = ["s", "i", "main", "other"];
  const instance = fc
    .record({
      name: fc.constantFrom(...names),
      state: fc.constantFrom("created", "running", "exited", "unknown", "removed"),
      restartCount: fc.nat(3),
      exitCode: fc.constantFrom(0, 1),
      finishedAtMs: fc.constantFrom(0, 4000),
    })
    .map((fields) => running(fields.name, fields));
  const moment = fc.record({
    containers: fc.uniqueArray(instance, { selector: ({ id }) => id, maxLength: 6 }),
    waiting: fc.subarray(names),
    stage: fc.nat(3),
    probesPass: fc.boolean(),
  });
  const lives = fc
    .tuple(
      fc.constantFrom("Always", "OnFailure", "Never"),
      fc.boolean(),
      fc.array(moment, { minLength: 1, maxLength: 8 }),
    )
    .map(([restartPolicy, evicted, moments]) => {
      const initContainers = [makeContainer("s", { restartPolicy: "Always" }), makeContainer("i")];
      const pod = makePod("web", {
        restartPolicy,
        initContainers,
        containers: [makeContainer(), makeContainer("other")],
      });
      return moments
        .toSorted((a, b) => a.stage - b.stage)
        .map(({ containers, waiting, stage, probesPass }) =>
          reportOf(
            pod,
            containers.filter(({ state }) => stage < 2 || state !== "running"),
            {
              stage: (["running", "stopping", "stopped", "released"] as const)[stage],
              waits: waiting.map((container) => ({ container, reason: "ErrImagePull", message: "no" })),
              verdict: evicted && stage > 0 ? { reason: "Evicted", message: "no room" } : undefined,
              ...(probesPass ? {} : { probes: new Map() }),
            },
          ),
        );
    });

  function always(check: (status: PodStatus, previous: PodStatus, report: PodReport) => void) {
    return fc.property(lives, (reports) => {
      const next = history();
      let previous: PodStatus = {};
      for (const report of reports) {
        const status = next(report);
        check(status, previous, report);
        previous = status;
      }
    });
  }

  test("the phase is final exactly when the pod has stopped, and then never changes", () => {
    fc.assert(
      always((status, previous, { stage }) => {
        expect(isTerminalPhase(status.phase)).toBe(stage === "stopped" || stage === "released");
        if (isTerminalPhase(previous.phase)) expect(status).toEqual(previous);
      }),
    );
  });

  test("restart counts never fall, and the start time and the address stay", () => {
    fc.assert(
      always((status, previous) => {
        allContainerStatuses(previous).forEach(({ restartCount }, index) => {
          expect(allContainerStatuses(status)[index]!.restartCount).toBeGreaterThanOrEqual(restartCount);
        });
        expect([status.startTime, status.podIP]).toEqual([at(1), previous.podIP ?? status.podIP]);
      }),
    );
  });

  test("each container is in one state, and only a pod whose containers all run is ready", () => {
    fc.assert(
      always((status) => {
        for (const { state } of allContainerStatuses(status)) expect(Object.keys(state!)).toHaveLength(1);
        if (brief(status, "Ready") !== "True") return;
        expect(status.phase).toBe("Running");
        expect(status.containerStatuses!.every(({ state, ready }) => ready && state?.running)).toBe(true);
      }),
    );
  });

  test("a transition time moves exactly when its condition's status does", () => {
    fc.assert(
      always((status, previous) => {
        for (const before of previous.conditions ?? []) {
          const after = conditionOf(status, before.type)!;
          expect(after.lastTransitionTime === before.lastTransitionTime).toBe(after.status === before.status);
        }
      }),
    );
  });

  test("the same report on top of the stored status changes nothing, so a restart writes nothing", () => {
    fc.assert(
      always((status, _, report) => {
        const previous = JSON.parse(JSON.stringify(status));
        expect(holds(previous, buildPodStatus(report, { previous, nodeIps: ["192.0.2.10"], nowMs: 1e9 }))).toBe(true);
      }),
    );
  });
});

test("the containers of a pod share 12 KiB of termination messages, cut between characters", () => {
  const pod = makePod("p", { containers: ["main", "n", "o", "p", "q"].map((name) => makeContainer(name)) });
  const status = history()(reportOf(pod, [exited("main", 0, { message: "é".repeat(2048) })]));
  expect(main(status).state?.terminated?.message).toBe("é".repeat(1228));
});

test("statuses are in the order of their names, except those of init containers", () => {
  const pair = (prefix: string) => [makeContainer(`${prefix}-z`), makeContainer(`${prefix}-a`)];
  const base = makePod("p");
  const spec = { ...base.spec, initContainers: pair("i"), containers: pair("c"), ephemeralContainers: pair("e") };
  const names = allContainerStatuses(history()(reportOf({ ...base, spec }, []))).map(({ name }) => name);
  expect(names).toEqual(["i-z", "i-a", "c-a", "c-z", "e-a", "e-z"]);
});
