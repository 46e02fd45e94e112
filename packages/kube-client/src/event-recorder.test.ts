import { createRecordingLogger, createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { nodeReference, podReference } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createEventRecorder, events, nodes } from "./index.ts";
import { createFakeApiServer } from "./testing/index.ts";

const web = podReference(makePod("web"), "main");

function setUp(options = {}) {
  const clock = createVirtualClock();
  const logger = createRecordingLogger();
  const api = createFakeApiServer({ clock });
  const client = api.client({ qps: 1, burst: 1 });
  const recorder = createEventRecorder({
    client,
    nodeName: "node",
    clock,
    logger,
    random: createSeededRandom(1),
    ...options,
  });
  const running = start(recorder);
  onTestFinished(() => running.stop());
  async function record(message, about = web, type = "Warning") {
    recorder.record(about, type, "Failed", message);
    await clock.advance(1000);
  }
  const stored = () => api.list(events).map(({ message, count }) => `${message} x${count}`);
  return { clock, api, client, logger, recorder, record, stored };
}

test("an event is written as the Go kubelet writes it, and a repeat patches its count", async () => {
  const { api, record } = setUp();
  await record("oops");
  await record("oops");
  expect(api.requests.map(({ verb }) => verb)).toEqual(["create", "patch"]);
  expect(api.list(events)).toMatchObject([
    {
      metadata: { namespace: "default", name: `web.${(1_735_689_600n * 10n ** 9n).toString(16)}` },
      involvedObject: { kind: "Pod", uid: "uid-web", fieldPath: "spec.containers{main}" },
      count: 2,
      firstTimestamp: "2025-01-01T00:00:00Z",
      lastTimestamp: "2025-01-01T00:00:01Z",
      source: { component: "kubelet", host: "node" },
      reportingComponent: "kubelet",
      reportingInstance: "node",
    },
  ]);
});

test("an event's name is valid however long its subject's is, and a node's goes to the default namespace", async () => {
  const { api, record } = setUp();
  await record("oops", nodeReference(`${"a".repeat(235)}-${"b".repeat(17)}`));
  expect(api.list(events)[0].metadata).toMatchObject({
    namespace: "default",
    name: expect.stringMatching(/^a{235}\.\w{16}$/),
  });
});

test("from the tenth different message on, similar events are combined until they pause for ten minutes", async () => {
  const { clock, record, stored } = setUp();
  for (let index = 1; index <= 12; index++) await record(`try ${index}`);
  await clock.advance(600_000);
  await record("later");
  expect(stored().slice(8)).toEqual(["try 9 x1", "(combined from similar events): try 12 x3", "later x1"]);
});

test("a noisy subject gets 25 writes and then one in five minutes, which carries the whole count", async () => {
  const { clock, api, record, stored } = setUp();
  for (let index = 0; index < 40; index++) await record("oops");
  expect(api.requests).toHaveLength(25);
  await record("fine", web, "Normal");
  await clock.advance(300_000);
  await record("oops");
  expect(stored()).toEqual(["oops x41", "fine x1"]);
});

test("an event that has expired is created again with its count", async () => {
  const { api, record, stored } = setUp();
  await record("oops");
  api.delete(events, api.list(events)[0].metadata);
  await record("oops");
  expect(stored()).toEqual(["oops x2"]);
});

test("events outlast a short outage and a lost reply, in order and with no twin", async () => {
  const { clock, api, record, stored } = setUp();
  api.setDown(true);
  for (const message of ["one", "two", "two"]) await record(message);
  api.inject(() => (api.requests.length === 1 ? { kind: "lose-reply" } : undefined));
  api.setDown(false);
  await clock.advance(30_000);
  expect(stored()).toEqual(["one x1", "two x2"]);
});

test("a refused event is not retried, and holds up no other", async () => {
  const { api, record, stored } = setUp();
  api.inject(({ body }) => (body.message === "one" ? { kind: "refuse", status: 403 } : undefined));
  await record("one");
  await record("two");
  expect([api.requests.length, stored()]).toEqual([2, ["two x1"]]);
});

test("a flood is bounded, keeps to its own rate and delays no other call", async () => {
  const { clock, api, client, logger, recorder } = setUp({ qps: 100, burst: 10 });
  for (let index = 0; index < 1100; index++) recorder.record(nodeReference(`n${index}`), "Normal", "Hello", "hello");
  await clock.advance(150);
  expect(api.requests).toHaveLength(20);
  await client.get(nodes, { name: "node" });
  await clock.advance(20_000);
  expect(api.list(events)).toHaveLength(1000);
  expect(logger.lines.filter((line) => line.includes("dropped"))).toHaveLength(1);
});

test("a Retry-After that outlasts the call is waited out", async () => {
  const { clock, api, record, stored } = setUp();
  const stop = api.inject(() => ({ kind: "refuse", status: 429, retryAfterSeconds: 32 }));
  await record("oops");
  stop();
  await clock.advance(30_000);
  expect(api.requests).toHaveLength(1);
  await clock.advance(2000);
  expect(stored()).toEqual(["oops x1"]);
});
