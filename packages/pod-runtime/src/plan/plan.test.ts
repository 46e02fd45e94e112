import { latestInstance, type ObservedContainer } from "@kubelet-ts/kube-model";
import { makeContainer, makeObservedContainer, makeObservedSandbox, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { slotOf, type Situation } from "./plan.ts";
import { mayBeRunning } from "./restart.ts";
import { planRun } from "./run.ts";
import { planStop } from "./stop.ts";

const MOUNT = { reason: "FailedMount", message: "" };
const NAMES = ["init", "sidecar", "a", "b"];

const instancesOf = (name: string): fc.Arbitrary<ObservedContainer[]> =>
  fc
    .array(
      fc.record({
        state: fc.constantFrom("created", "running", "exited", "unknown", "removed"),
        exitCode: fc.nat(1),
        sandboxId: fc.constantFrom("sandbox", "sandbox", "old"),
      }),
      { maxLength: 3 },
    )
    .map((all) =>
      all.map((fields, age) => makeObservedContainer(name, { ...fields, restartCount: all.length - age - 1 })),
    );

const situations: fc.Arbitrary<Situation> = fc
  .record({
    restartPolicy: fc.constantFrom("Always", "OnFailure", "Never"),
    sandboxesReady: fc.oneof(fc.constant([true]), fc.array(fc.boolean(), { maxLength: 2 })),
    containers: fc.tuple(...NAMES.map(instancesOf)).map((lists) => lists.flat()),
    started: fc.boolean(),
    held: fc.boolean(),
  })
  .map(({ restartPolicy, sandboxesReady, containers, started, held }) => ({
    pod: makePod("p", {
      restartPolicy,
      initContainers: [makeContainer("init"), makeContainer("sidecar", { restartPolicy: "Always" })],
      containers: [makeContainer("a"), makeContainer("b")],
    }),
    observed: {
      containers,
      sandboxes: sandboxesReady.map((ready, age) => makeObservedSandbox({ ready, id: age ? "old" : "sandbox" })),
    },
    probes: new Map(containers.map(({ id }) => [id, { started, ready: started }])),
    working: new Map(),
    setbacks: new Map(),
    notes: {
      crashBackOffs: new Map(),
      stoppedSandboxes: new Set(["old"]),
      preStopped: new Set(),
      postStopped: new Set(),
      restartOwed: new Set(),
    },
    holds: { sandbox: held ? [MOUNT] : [], containers: held ? [MOUNT] : [] },
    policy: {
      firstCrashBackOffMs: 10_000,
      maxCrashBackOffMs: 300_000,
      deadInstancesKept: 1,
      minDeadAgeMs: 0,
      hasPostStopHooks: false,
      staleResources: () => [],
    },
    nowMs: 10_000,
    monotonicMs: 10_000,
  }));

const always = (check: (situation: Situation) => void) => fc.assert(fc.property(situations, check), { numRuns: 2000 });
const BRINGS_UP = new Set(["run-sandbox", "create", "start"]);

test("a container never runs twice at once, nor does a pod get a sandbox while any of it runs", () => {
  always((situation) => {
    const running = situation.observed.containers.filter(mayBeRunning);
    for (const action of planRun(situation).actions) {
      if (action.kind === "run-sandbox") expect(running).toEqual([]);
      if (action.kind === "create" || action.kind === "start") {
        expect(running.filter(({ name }) => name === action.container.name)).toEqual([]);
      }
    }
  });
});

test("a plan whose actions are all under way asks for none of them again", () => {
  always((situation) => {
    const working = new Map(planRun(situation).actions.map((action) => [slotOf(action), action]));
    expect(planRun({ ...situation, working }).actions.filter((action) => working.has(slotOf(action)))).toEqual([]);
  });
});

test("under Never, a main container that has run is not created again", () => {
  always((situation) => {
    if (situation.pod.spec.restartPolicy !== "Never") return;
    for (const action of planRun(situation).actions) {
      if (action.kind !== "create" || !["a", "b"].includes(action.container.name)) continue;
      expect(latestInstance(situation.observed, action.container.name)).toBeUndefined();
    }
  });
});

test("nothing is brought up while a volume is missing or the pod is stopping", () => {
  always((situation) => {
    const held = situation.holds.containers.length > 0 ? planRun(situation).actions : [];
    expect([...held, ...planStop(situation, 20_000).actions].filter(({ kind }) => BRINGS_UP.has(kind))).toEqual([]);
  });
});

test("a stop is either done with nothing running, or does something", () => {
  always((situation) => {
    const { containers, sandboxes } = situation.observed;
    const { done, actions } = planStop(situation, 20_000);
    expect(done ? containers.some(mayBeRunning) || sandboxes.some(({ ready }) => ready) : actions.length === 0).toBe(
      false,
    );
  });
});

test("nothing that may be running is removed", () => {
  always((situation) => {
    expect(
      planRun(situation).actions.filter((action) => action.kind === "remove" && mayBeRunning(action.instance)),
    ).toEqual([]);
  });
});

test("a container that is owed a restart waits, where its restart policy would make its end final", () => {
  always((situation) => {
    const latest = latestInstance(situation.observed, "a");
    if (latest?.state !== "exited" || situation.pod.spec.restartPolicy === "Always") return;
    const { done, waits } = planRun({ ...situation, notes: { ...situation.notes, restartOwed: new Set([latest.id]) } });
    expect(done || waits.some(({ container }) => container === "a")).toBe(true);
  });
});
