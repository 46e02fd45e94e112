import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createRecordedEvents } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createOomWatcher } from "./index.ts";

test.each([
  ["Out of memory: Killed process 41 (tail) total-vm:9kB, anon-rss:8kB", ["tail, pid: 41"]],
  ["Out of memory (oom_kill_allocating_task): Killed process 5 (a (b) c) total-vm:9kB", ["a (b) c, pid: 5"]],
  ["Out of memory: Kill process 7 (java) score 900 or sacrifice child", ["java, pid: 7"]],
  ["Memory cgroup out of memory: Killed process 41 (tail) total-vm:9kB", []],
  ["tail invoked oom-killer: gfp_mask=0xcc0(GFP_KERNEL), order=0", []],
])("the kernel's %j names the victims %j", (message, victims) => {
  const host = createFakeHost({ clock: createVirtualClock() });
  const recorded: string[] = [];
  const record = (...[{ kind }, ...rest]: [{ kind?: string }, ...string[]]) => recorded.push([kind, ...rest].join(" "));
  onTestFinished(start(createOomWatcher({ nodeName: "node", events: { record }, host })).stop);
  host.kernel.log(message);
  expect(recorded).toEqual(
    victims.map((victim) => `Node Warning SystemOOM System OOM encountered, victim process: ${victim}`),
  );
});

test("a log that cannot be read is a warning, and no fault", async () => {
  const { kernel } = createFakeHost({ clock: createVirtualClock() });
  const logger = createRecordingLogger();
  const host = { kernel: { ...kernel, followLog: () => Promise.reject(new Error("EPERM: /dev/kmsg")) } };
  await start(createOomWatcher({ nodeName: "node", events: createRecordedEvents(), host, logger })).stop();
  expect(logger.lines).toEqual([expect.stringContaining("EPERM: /dev/kmsg")]);
});
