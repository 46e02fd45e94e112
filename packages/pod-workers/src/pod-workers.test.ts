import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { CONFIG_ANNOTATIONS, type Progress } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createPodWorkers, type PodSteps, type PodWork } from "./index.ts";

const DONE: Progress<undefined> = { kind: "done", value: undefined };
const WAITING: Progress<never> = { kind: "waiting", waits: [] };
const etcd = (uid: string) => makePod("etcd", {}, { uid, annotations: { [CONFIG_ANNOTATIONS.source]: "file" } });

function setUp(overrides: Partial<PodSteps> = {}) {
  const clock = createVirtualClock();
  const calls: string[] = [];
  const done = async () => DONE;
  const steps = {
    admit: done,
    run: async () => WAITING,
    stop: done,
    release: done,
    rest: done,
    remove: done,
    ...overrides,
  };
  const logged = Object.entries(steps).map(([name, step]) => [
    name,
    (work: PodWork, signal: AbortSignal) => {
      calls.push(`${name} ${work.pod.metadata.uid}`);
      return step(work, signal);
    },
  ]);
  const workers = createPodWorkers({ steps: Object.fromEntries(logged), clock });
  onTestFinished(start(workers).stop);
  return { clock, calls, workers };
}

test("a pod goes through every step, and is removed only once its source drops it", async () => {
  const { clock, calls, workers } = setUp({ run: async () => DONE });
  workers.update(makePod());
  await clock.advance(60_000);
  expect(calls).toEqual(["admit", "run", "stop", "release", "rest"].map((step) => `${step} uid-web`));
  workers.drop("uid-web");
  await clock.advance(0);
  expect(calls.at(-1)).toBe("remove uid-web");
  expect(workers.list()).toEqual([]);
});

test("a rejected pod never runs", async () => {
  const verdict = { reason: "OutOfcpu", message: "" };
  const { clock, calls, workers } = setUp({ admit: async () => ({ kind: "done", value: verdict }) });
  workers.update(makePod());
  await clock.advance(0);
  expect(calls).not.toContain("run uid-web");
  expect(workers.get("uid-web")).toMatchObject({ stage: "finished", verdict, rejected: true });
});

test("a found pod is left alone until it is claimed or dropped", async () => {
  const { clock, calls, workers } = setUp();
  workers.found(makePod());
  await clock.advance(600_000);
  expect(calls).toEqual([]);
  workers.drop("uid-web");
  await clock.advance(0);
  expect(calls).toEqual(["stop uid-web", "release uid-web", "remove uid-web"]);
});

test.each(["update", "found"] as const)("a static pod waits for a namesake known by %s to stop", async (how) => {
  let stopped = false;
  const { clock, calls, workers } = setUp({ stop: async () => (stopped ? DONE : WAITING) });
  workers[how](etcd("old"));
  await clock.advance(0);
  workers.update(etcd("new"));
  await clock.advance(1000);
  workers.drop("old");
  await clock.advance(60_000);
  expect(calls).not.toContain("admit new");
  expect(workers.get("new")?.waits[0]?.reason).toBe("PredecessorRunning");
  stopped = true;
  workers.wake("old");
  await clock.advance(0);
  expect(workers.get("new")?.stage).toBe("running");
});

test("a manifest that comes back starts afresh once its old life is over", async () => {
  const { clock, calls, workers } = setUp();
  workers.update(etcd("same"));
  await clock.advance(0);
  workers.drop("same");
  workers.update(etcd("same"));
  await clock.advance(0);
  expect(calls.map((call) => call.split(" ")[0]).join(" ")).toBe("admit run stop release remove admit run");
});

test("a step runs again when its wait is due, and one that throws backs off", async () => {
  const times: number[] = [];
  const { clock, workers } = setUp({
    async run() {
      times.push(clock.monotonicMs());
      if (times.length > 1) throw new Error("runtime down");
      return { kind: "waiting", waits: [{ reason: "Soon", message: "", retryAtMs: 5000 }] };
    },
  });
  workers.update(makePod());
  await clock.advance(6000);
  expect(times).toEqual([0, 5000, 5200, 5600]);
  expect(workers.get("uid-web")?.waits).toMatchObject([{ reason: "SyncFailed", message: "runtime down" }]);
});

test("one pod's hung step holds up no other", async () => {
  const hang = (signal: AbortSignal) => new Promise<never>((_, reject) => signal.addEventListener("abort", reject));
  const { clock, workers } = setUp({
    admit: async ({ pod }, signal) => (pod.metadata.name === "hung" ? hang(signal) : DONE),
  });
  workers.update(makePod("hung"));
  workers.update(makePod("fine"));
  await clock.advance(0);
  expect(workers.list().map(({ stage }) => stage)).toEqual(["admitting", "running"]);
});
