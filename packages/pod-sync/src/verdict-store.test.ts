import { createRecordingLogger, createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createLayout } from "@kubelet-ts/kube-model";
import { expect, test } from "vitest";
import { createVerdictStore } from "./verdict-store.ts";

const FOLDER = "/var/lib/kubelet/kubelet-ts/verdicts";
const verdict = { reason: "Evicted", message: "low on memory", graceSeconds: 1 };

function setUp() {
  const host = createFakeHost({ clock: createVirtualClock() });
  const logger = createRecordingLogger();
  return { host, logger, store: createVerdictStore({ host, logger, layout: createLayout() }) };
}

test("a verdict is kept until it is removed", async () => {
  const { store } = setUp();
  expect(await store.load()).toEqual(new Map());
  await store.save("a", verdict);
  await store.save("b", verdict);
  await store.remove("b");
  expect(await store.load()).toEqual(new Map([["a", verdict]]));
});

test("version 1 of the format opens, and a file that does not is reported and costs no other", async () => {
  const { host, logger, store } = setUp();
  host.put(`${FOLDER}/a.json`, '{"version":1,"uid":"a","verdict":{"reason":"Evicted","message":"m"}}');
  host.put(`${FOLDER}/newer.json`, '{"version":99}');
  host.put(`${FOLDER}/torn.json`, '{"vers');
  expect(await store.load()).toEqual(new Map([["a", { reason: "Evicted", message: "m" }]]));
  expect(logger.lines).toEqual([expect.stringContaining("newer.json"), expect.stringContaining("torn.json")]);
});

test("a verdict that the disk has no place for is kept in memory, for the next agent", async () => {
  const { host, logger, store } = setUp();
  host.put("/var/lib/kubelet/kubelet-ts", "not a folder");
  await store.save("a", verdict);
  const next = createVerdictStore({ host, logger, layout: createLayout() });
  expect(await next.load()).toEqual(new Map([["a", verdict]]));
  await next.remove("a");
  expect(await next.load()).toEqual(new Map());
});

test("a broken disk keeps no pod from being ended, and no agent from starting", async () => {
  const { host, logger, store } = setUp();
  host.intercept = () => Promise.reject(new Error("EIO"));
  await store.save("a", verdict);
  await store.remove("a");
  expect(await store.load()).toEqual(new Map());
  expect(logger.lines).toEqual(Array(6).fill(expect.stringContaining("EIO")));
});
