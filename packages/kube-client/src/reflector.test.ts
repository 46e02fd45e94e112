import { createRecordingLogger, createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createReflector, pods } from "./index.ts";
import { createFakeApiServer } from "./testing/index.ts";

function setUp(options = {}) {
  const clock = createVirtualClock();
  const logger = createRecordingLogger();
  const api = createFakeApiServer({ clock });
  const shared = { client: api.client(), clock, logger, random: createSeededRandom(1) };
  const reflector = createReflector({ ...shared, resource: pods, ...options });
  const news = [];
  reflector.onChange(({ kind, object }) => news.push(`${kind} ${object.metadata.uid}`));
  return {
    clock,
    api,
    logger,
    reflector,
    news,
    verbs: () => api.requests.map(({ verb }) => verb),
    remove: (name) => api.delete(pods, { namespace: "default", name }, { gracePeriodSeconds: 0 }),
    async begin() {
      const running = start(reflector);
      onTestFinished(() => running.stop());
      await clock.advance(0);
      return running;
    },
  };
}

test("the first list is announced before it counts as synced, without managedFields", async () => {
  const { api, reflector, news, begin } = setUp();
  api.create(pods, makePod("a", {}, { managedFields: [{ manager: "kubectl" }] }));
  reflector.synced.onChange(() => news.push("synced"));
  await begin();
  expect(news).toEqual(["set uid-a", "synced"]);
  expect(reflector.get("default/a").metadata).not.toHaveProperty("managedFields");
});

test("a broken watch resumes where it was, with no new list", async () => {
  const { clock, api, news, verbs, begin } = setUp();
  await begin();
  api.dropWatches();
  api.create(pods, makePod("a"));
  await clock.advance(1000);
  expect(news).toEqual(["set uid-a"]);
  expect(verbs()).toEqual(["list", "watch", "watch"]);
});

test("bookmarks keep a quiet watch from going stale", async () => {
  const { clock, api, verbs, begin } = setUp();
  await begin();
  api.compact();
  await clock.advance(3_600_000);
  expect(verbs().filter((verb) => verb === "list")).toHaveLength(1);
  expect(verbs().length).toBeLessThanOrEqual(13);
});

test("after a 410 the new list is stored whole, and only differences are announced, removals first", async () => {
  const { clock, api, reflector, news, remove, begin } = setUp();
  for (const name of ["gone", "reborn", "same"]) api.create(pods, makePod(name));
  await begin();
  const same = reflector.get("default/same");
  api.setDown(true);
  remove("gone");
  remove("reborn");
  api.create(pods, makePod("reborn", {}, { uid: "second" }));
  api.compact();
  await clock.advance(300_000);
  expect(reflector.list()).toHaveLength(3);
  news.length = 0;
  const sizes = [];
  reflector.onChange(() => sizes.push(reflector.list().length));
  api.setDown(false);
  await clock.advance(31_000);
  expect(news).toEqual(["removed uid-gone", "removed uid-reborn", "set second"]);
  expect(sizes).toEqual([2, 2, 2]);
  expect(reflector.get("default/same")).toBe(same);
});

test("a watch that goes silent is replaced", async () => {
  const { clock, api, news, begin } = setUp();
  await begin();
  api.setSilent(true);
  api.create(pods, makePod("a"));
  await clock.advance(0);
  api.setSilent(false);
  await clock.advance(151_000);
  expect(news).toEqual(["set uid-a"]);
  expect(api.openWatches()).toHaveLength(1);
});

test("a watch that says nothing after an outage is replaced by a list, but one that is only quiet is not", async () => {
  const { clock, api } = setUp();
  const real = api.client();
  const watch = (resource, options) =>
    real.watch(resource, { ...options, allowWatchBookmarks: undefined, labelSelector: "no=such" });
  const reflector = createReflector({ client: { ...real, watch }, clock, resource: pods });
  onTestFinished(start(reflector).stop);
  await clock.advance(0);
  api.create(pods, makePod("a"));
  await clock.advance(700_000);
  expect(reflector.list()).toHaveLength(0);
  api.setDown(true);
  await clock.advance(1000);
  api.setDown(false);
  await clock.advance(170_000);
  expect(reflector.list()).toHaveLength(1);
});

test.for([
  [429, "watch"],
  [500, "list"],
  [503, "watch"],
  [504, "list"],
])("a watch that fails with %i is followed by a %s", async ([status, next]) => {
  const { clock, api, verbs, begin } = setUp();
  api.inject(() => (api.requests.length === 2 ? { kind: "refuse", status } : undefined));
  await begin();
  await clock.advance(1000);
  expect(verbs()[2]).toBe(next);
});

test("a 403 is tried again within tens of milliseconds, and one that lasts is logged once", async () => {
  const { clock, api, logger, reflector, begin } = setUp();
  api.inject(() => ({ kind: "refuse", status: 403, message: "not yours" }));
  await begin();
  await clock.advance(50);
  expect(api.requests).toHaveLength(3);
  await clock.advance(300_000);
  expect(api.requests.length).toBeLessThan(45);
  expect(reflector.failure.get().message).toBe("not yours");
  expect(logger.lines.filter((line) => line.includes("Cannot follow"))).toHaveLength(1);
});

test("a long Retry-After is obeyed", async () => {
  const { clock, api, begin } = setUp();
  api.inject(() => ({ kind: "refuse", status: 429, retryAfterSeconds: 60 }));
  await begin();
  await clock.advance(59_000);
  expect(api.requests).toHaveLength(1);
});

test("a named object that the server's cache lacks is not taken for absent", async () => {
  const { clock, api } = setUp();
  api.create(pods, makePod("a"));
  const real = api.client();
  const list = async (resource, options) =>
    options.resourceVersion === "0" ? { items: [], resourceVersion: "1" } : real.list(resource, options);
  const reflector = createReflector({
    client: { ...real, list },
    clock,
    resource: pods,
    namespace: "default",
    name: "a",
  });
  let firstSize;
  reflector.synced.onChange(() => (firstSize = reflector.list().length));
  const running = start(reflector);
  await clock.advance(0);
  await running.stop();
  expect(firstSize).toBe(1);
});

test("whatever the faults, the copy and its announcements come to agree with the server", async () => {
  const step = fc.tuple(
    fc.constantFrom("toggle", "label", "drop", "compact", "down", "up", "wait"),
    fc.constantFrom("a", "b"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 30, size: "max" }), async (steps) => {
      const { clock, api, reflector, remove, begin } = setUp();
      const told = new Set();
      reflector.onChange(({ kind, object }) => told[kind === "set" ? "add" : "delete"](object.metadata.uid));
      const running = await begin();
      for (const [index, [action, name]] of steps.entries()) {
        const pod = api.get(pods, { namespace: "default", name });
        if (action === "toggle" && pod) remove(name);
        else if (action === "toggle") api.create(pods, makePod(name, {}, { uid: `uid-${index}` }));
        else if (action === "label" && pod)
          api.patch(pods, pod.metadata, { metadata: { labels: { step: `${index}` } } });
        else if (action === "drop") api.dropWatches();
        else if (action === "compact") api.compact();
        else if (action === "wait") await clock.advance(500);
        else api.setDown(action === "down");
      }
      api.setDown(false);
      await clock.advance(31_000);
      await running.stop();
      expect(new Set(reflector.list())).toEqual(new Set(api.list(pods)));
      expect(told).toEqual(new Set(api.list(pods).map(({ metadata }) => metadata.uid)));
      expect([clock.pendingTimers(), api.openWatches()]).toEqual([0, []]);
    }),
  );
});
