import { createSeededRandom, createVirtualClock } from "@kubelet-ts/base/testing";
import type { CriCall } from "@kubelet-ts/cri-client";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { createTracer } from "./tracer.ts";

const pod = makePod();

function setUp(samplingRatePerMillion = 1_000_000) {
  const clock = createVirtualClock();
  const collector = {
    down: false,
    received: "",
    close() {},
    async send(request: Uint8Array) {
      if (collector.down) throw new Error("unavailable");
      collector.received += Buffer.from(request).toString("latin1");
    },
  };
  const tracer = createTracer({
    nodeName: "node",
    samplingRatePerMillion,
    collector,
    clock,
    random: createSeededRandom(1),
  });
  void tracer.run(new AbortController().signal);
  const { criClient, podRuntime, podWorkers } = tracer.observers;
  return {
    collector,
    step: () => podWorkers.onStep({ pod, stage: "running" }),
    act: () => podRuntime.onAction({ pod, kind: "run-sandbox" }),
    call: (method: string, request: object, reply?: object) =>
      criClient.onCall({ service: "cri", method, request, reply, durationMs: 1, outcome: "OK" } as CriCall),
    async sent(): Promise<string[]> {
      await clock.advance(10_000);
      return collector.received.match(/syncPod|run-sandbox|cri\/[A-Za-z]+/g) ?? [];
    },
  };
}

test("a sync lasts until its actions have been looked at, and has only its own pod's calls", async () => {
  const { step, act, call, sent } = setUp();
  const firstEnded = step();
  const actionEnded = act();
  firstEnded();
  call("RunPodSandbox", { config: { metadata: pod.metadata } }, { podSandboxId: "ours" });
  call("StopPodSandbox", { podSandboxId: "another's" });
  actionEnded();
  expect(await sent()).toEqual(["cri/RunPodSandbox", "run-sandbox"]);
  const secondEnded = step();
  call("PodSandboxStatus", { podSandboxId: "ours" });
  secondEnded();
  expect((await sent()).slice(2)).toEqual(["cri/PodSandboxStatus", "syncPod"]);
});

test("syncs are sampled at the given rate", async () => {
  const { step, sent } = setUp(100_000);
  for (let count = 0; count < 2000; count++) step()();
  expect((await sent()).length).toSatisfy((count: number) => count > 150 && count < 250);
});

test("a failure's reason is sent, and its message is not", async () => {
  const { step, act, sent, collector } = setUp();
  const ended = step();
  act()({ reason: "CreatePodSandboxError", message: "hunter2" });
  ended(new Error("hunter2"));
  await sent();
  expect(collector.received).toContain("CreatePodSandboxError");
  expect(collector.received).not.toContain("hunter2");
});

test("a bounded number of spans waits for a collector that is away", async () => {
  const { step, sent, collector } = setUp();
  collector.down = true;
  for (let count = 0; count < 5000; count++) step()();
  expect(await sent()).toEqual([]);
  collector.down = false;
  expect((await sent()).length).toSatisfy((count: number) => count > 3000 && count <= 4096);
});
