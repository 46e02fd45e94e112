import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeRuntime, type FakeRuntimeOptions } from "@kubelet-ts/cri-client/testing";
import { expect, onTestFinished, test } from "vitest";
import { createRuntimeMonitor } from "./runtime-monitor.ts";

async function setUp(conditions: Partial<FakeRuntimeOptions> = {}) {
  const clock = createVirtualClock();
  const runtime = createFakeRuntime({ clock, ...conditions });
  const logger = createRecordingLogger();
  const monitor = createRuntimeMonitor({ runtime: runtime.client(), endpoint: "unix:///run/cri.sock", clock, logger });
  onTestFinished(start(monitor).stop);
  await clock.advance(0);
  return { clock, runtime, logger, monitor, state: monitor.state.get };
}

test("a healthy runtime is known at once, and then asked every 5 s", async () => {
  const { clock, runtime, state } = await setUp();
  expect(state()).toMatchObject({ checked: true, ready: true, networkReady: true, message: "", networkMessage: "" });
  await clock.advance(60_000);
  expect(runtime.requests("status")).toHaveLength(13);
});

test("a missing runtime gets one message that names it, and is noticed within half a second", async () => {
  const { clock, runtime, logger, state } = await setUp({ availability: "down" });
  expect(state()).toMatchObject({ checked: true, ready: false, message: "container runtime is down" });
  await clock.advance(60_000);
  expect(logger.lines).toEqual([expect.stringContaining("unix:///run/cri.sock")]);
  runtime.set({ availability: "up" });
  await clock.advance(500);
  expect(state().ready).toBe(true);
});

test("a network plugin is noticed within half a second of its installation", async () => {
  const { clock, runtime, state } = await setUp({ networkReady: false });
  expect(state().ready).toBe(true);
  expect(state().networkMessage).toMatch(
    /^container runtime network not ready: NetworkReady=false reason:\w+ message:./,
  );
  await clock.advance(60_000);
  runtime.set({ networkReady: true });
  await clock.advance(500);
  expect(state().networkReady).toBe(true);
});

test.each(["down", "frozen"] as const)(
  "a runtime that is %s counts as down after 30 s, and not before",
  async (availability) => {
    const { clock, runtime, state } = await setUp();
    runtime.set({ availability });
    await clock.advance(29_900);
    expect(state().ready).toBe(true);
    await clock.advance(600);
    expect(state()).toMatchObject({ ready: false, message: "container runtime is down" });
    runtime.set({ availability: "up" });
    await clock.advanceUntil(() => state().ready, 1000);
  },
);

test("a slow runtime is not a dead one", async () => {
  const { clock, runtime, monitor } = await setUp();
  const changes: unknown[] = [];
  monitor.state.onChange((state) => changes.push(state));
  runtime.set({ latencyMs: 8000 });
  await clock.advance(300_000);
  expect(changes).toEqual([]);
});

test("the pod CIDR is passed once, when the runtime can take it", async () => {
  const { clock, runtime, monitor } = await setUp({ availability: "down" });
  monitor.setPodCidr("10.244.0.0/24");
  await clock.advance(10_000);
  runtime.set({ availability: "up" });
  await clock.advance(1000);
  monitor.setPodCidr("10.244.0.0/24");
  await clock.advance(60_000);
  const passed = runtime
    .requests("updateRuntimeConfig")
    .map(({ runtimeConfig }) => runtimeConfig?.networkConfig?.podCidr);
  expect(passed).toEqual(["10.244.0.0/24"]);
});
