import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { abortable, codeOf, createScope, createTasks, runTogether, sleep, untilAborted, withTimeout } from "./index.ts";
import { createVirtualClock, start } from "./testing/index.ts";

const forever = () => new AbortController().signal;

test("ended work leaves nothing on a long-lived signal", async () => {
  const clock = createVirtualClock();
  const signal = forever();
  createScope(signal).close();
  createScope(signal).cancel();
  await clock.drive(sleep(clock, 5, signal));
  await abortable(Promise.resolve(), signal);
  await withTimeout(clock, 5, signal, async () => {});
  await clock.advance(0);
  expect(getEventListeners(signal, "abort")).toEqual([]);
  expect(clock.pendingTimers()).toBe(0);
});

test("a scope follows its parent, with the parent's reason", () => {
  const parent = new AbortController();
  const scope = createScope(parent.signal);
  parent.abort("why");
  expect(scope.signal.reason).toBe("why");
  expect(createScope(parent.signal).signal.aborted).toBe(true);
});

test("work past its time is aborted with TIMEOUT", async () => {
  const clock = createVirtualClock();
  const slow = withTimeout(clock, 1000, forever(), (signal) => sleep(clock, 2000, signal));
  expect(await clock.drive(slow.catch(codeOf))).toBe("TIMEOUT");
  expect(clock.monotonicMs()).toBe(1000);
});

test("tasks start only with run, which outlives them", async () => {
  const log: string[] = [];
  const tasks = createTasks();
  tasks.spawn(async (signal) => {
    log.push("started");
    await untilAborted(signal);
    await Promise.resolve();
    log.push("ended");
  });
  expect(log).toEqual([]);
  await start(tasks).stop();
  expect(log).toEqual(["started", "ended"]);
});

test("one service's fault cancels the others and is thrown", async () => {
  const faulty = { run: () => Promise.reject(new Error("broken")) };
  await expect(runTogether({ run: untilAborted }, faulty).run(forever())).rejects.toThrow("broken");
});
