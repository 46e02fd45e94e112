import { sleep } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { CriError } from "@kubelet-ts/cri-client";
import { createFakeRuntime, type FakeConditions } from "@kubelet-ts/cri-client/testing";
import { expect, onTestFinished, test } from "vitest";
import { createPleg, type PlegRuntime } from "./index.ts";

function setUp(conditions: Partial<FakeConditions> = {}) {
  const clock = createVirtualClock();
  const logger = createRecordingLogger();
  const fake = createFakeRuntime({ clock, ...conditions });
  fake.loadImage("busybox:1");
  const { runtime } = fake.client();
  const seen: string[] = [];

  async function runPod(uid: string) {
    const { podSandboxId } = await runtime.runPodSandbox({ config: { metadata: { name: uid, uid } } });
    const config = { metadata: { name: "main" }, image: { image: "busybox:1" } };
    const { containerId } = await runtime.createContainer({ podSandboxId, config });
    await runtime.startContainer({ containerId }).catch(() => {});
    await clock.advance(0);
    return { podSandboxId, containerId };
  }

  async function run(overrides: Partial<PlegRuntime> = {}) {
    const pleg = createPleg({ runtime: { ...runtime, ...overrides }, clock, logger });
    pleg.onEvent(({ type, podUid, isSandbox }) => seen.push(`${podUid}${isSandbox ? " sandbox" : ""} ${type}`));
    const running = start(pleg);
    onTestFinished(async () => {
      await running.stop();
      expect(clock.pendingTimers()).toBe(0);
    });
    await clock.advance(1000);
    return pleg;
  }

  async function listsDuring(durationMs: number) {
    const before = fake.requests("listContainers").length;
    await clock.advance(durationMs);
    return fake.requests("listContainers").length - before;
  }

  return { clock, logger, fake, runtime, seen, runPod, run, listsDuring };
}

test("the first list reports everything that it finds", async () => {
  const { fake, seen, runPod, run } = setUp({ events: "none" });
  await runPod("a");
  fake.exit((await runPod("b")).containerId, 1);
  await run();
  expect(seen).toEqual(["a sandbox started", "b sandbox started", "a started", "b died"]);
});

test("each step of a pod's life is reported once and at once, with no call to the runtime", async () => {
  const { clock, fake, runtime, seen, runPod, run } = setUp();
  await run();
  const lists = fake.requests("listContainers").length;
  const { podSandboxId, containerId } = await runPod("a");
  expect(seen.splice(0)).toEqual(["a sandbox created", "a sandbox started", "a created", "a started"]);
  fake.exit(containerId, 1);
  fake.killSandbox(podSandboxId);
  await runtime.removePodSandbox({ podSandboxId });
  await clock.advance(0);
  expect(seen.splice(0)).toEqual(["a died", "a sandbox died", "a removed", "a sandbox removed"]);
  expect(fake.requests("listContainers")).toHaveLength(lists);
  await clock.advance(30_000);
  expect(seen).toEqual([]);
});

test("a sound stream needs one list every nine seconds", async () => {
  const { runPod, run, listsDuring } = setUp();
  await run();
  await runPod("a");
  expect(await listsDuring(90_000)).toBe(10);
});

test.each(["none", "closed"] as const)("with events %s it lists every second, and does not spin", async (events) => {
  const { fake, logger, run, listsDuring } = setUp({ events });
  await run();
  expect(await listsDuring(120_000)).toBe(120);
  expect(fake.requests("getContainerEvents").length).toBeLessThan(10);
  expect(logger.lines).toHaveLength(1);
});

test.each([0, 1, 4500, 8999])("with every event dropped, an exit %i ms after a list is seen in 10 s", async (ms) => {
  const { clock, fake, seen, runPod, run } = setUp({ events: "dropped" });
  const { containerId } = await runPod("a");
  await run();
  await clock.advance(ms);
  fake.exit(containerId, 1);
  await clock.advance(9000);
  expect(seen).toContain("a died");
});

test.each([
  { proof: "events that come through", pods: ["b"], calmAfterMs: 30_000 },
  { proof: "five quiet minutes", pods: [], calmAfterMs: 300_000 },
])("a missed change starts polling, and $proof end it", async ({ pods, calmAfterMs }) => {
  const { clock, fake, runPod, run, listsDuring } = setUp({ events: "dropped" });
  await run();
  await runPod("a");
  await clock.advance(11_000);
  fake.set({ events: "stream" });
  for (const uid of pods) await runPod(uid);
  expect(await listsDuring(calmAfterMs - 1000)).toBe(calmAfterMs / 1000 - 1);
  expect(await listsDuring(90_000)).toBe(10);
});

test("an event that a list overtook is neither a miss nor a repeat", async () => {
  const { clock, fake, runtime, seen, runPod, run, listsDuring } = setUp();
  const { containerId } = await runPod("a");
  await run({
    async *getContainerEvents(request, options) {
      for await (const event of runtime.getContainerEvents(request, options)) {
        await sleep(clock, 1000, options!.signal!);
        yield event;
      }
    },
  });
  await clock.advance(8900);
  seen.length = 0;
  fake.exit(containerId, 0);
  await clock.advance(100);
  expect(seen).toEqual(["a died"]);
  expect(await listsDuring(90_000)).toBe(10);
  expect(seen).toEqual(["a died"]);
});

test("a failed start, which has no event, is reported and is not a miss", async () => {
  const { seen, runPod, run, listsDuring } = setUp({ behaviour: () => ({ startError: "no such file" }) });
  await run();
  await runPod("a");
  expect(await listsDuring(90_000)).toBe(10);
  expect(seen).toContain("a died");
});

test("replayed events revive nothing", async () => {
  const { clock, fake, runtime, seen, runPod, run, listsDuring } = setUp();
  const [gone, dead] = [await runPod("gone"), await runPod("dead")];
  fake.set({ events: "dropped" });
  await runtime.removePodSandbox(gone);
  fake.exit(dead.containerId, 1);
  await clock.advance(60_000);
  await run({
    async *getContainerEvents(request, options) {
      await sleep(clock, 100, options!.signal!);
      yield* runtime.getContainerEvents(request, options);
    },
  });
  expect(await listsDuring(90_000)).toBe(10);
  expect(seen).toEqual(["dead sandbox started", "dead died"]);
});

test("what vanishes while it runs has died too", async () => {
  const { clock, runtime, seen, runPod, run } = setUp({ events: "none" });
  const pod = await runPod("a");
  await run();
  await runtime.removeContainer(pod);
  await clock.advance(1000);
  expect(seen.slice(-2)).toEqual(["a died", "a removed"]);
});

test("after the runtime was down, what happened meanwhile is reported and the stream is back", async () => {
  const { clock, fake, seen, runPod, run, listsDuring } = setUp();
  const { containerId } = await runPod("a");
  await run();
  fake.set({ availability: "down" });
  fake.exit(containerId, 1);
  await clock.advance(100_000);
  expect(seen).not.toContain("a died");
  fake.set({ availability: "up" });
  await clock.advance(1000);
  expect(seen).toContain("a died");
  await clock.advance(1000);
  expect(await listsDuring(90_000)).toBe(10);
});

test("a list that fails removes nothing and is tried again in a second", async () => {
  const { fake, seen, runPod, run, listsDuring } = setUp();
  await runPod("a");
  await run();
  fake.failNext("listPodSandbox", new CriError("UNKNOWN", "busy"));
  expect(await listsDuring(10_000)).toBe(2);
  expect(seen.join()).not.toMatch(/removed/);
});

test("health follows the lists", async () => {
  const { clock, fake, run } = setUp({ availability: "down" });
  const pleg = await run();
  expect(pleg.health()).toEqual({ kind: "unhealthy", message: "pleg has yet to be successful" });
  fake.set({ availability: "up" });
  await clock.advance(1000);
  expect(pleg.health()).toEqual({ kind: "healthy" });
  fake.set({ availability: "frozen" });
  await clock.advance(181_000);
  expect(pleg.health()).toEqual({
    kind: "unhealthy",
    message: "pleg was last seen active 3m1s ago; threshold is 3m0s",
  });
});
