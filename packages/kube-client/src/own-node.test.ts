import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { expect, onTestFinished, test } from "vitest";
import { createOwnNode, nodes } from "./index.ts";
import { createFakeApiServer } from "./testing/index.ts";

const { signal } = new AbortController();
const name = { name: "node" };

async function setUp(afterGet = async () => {}) {
  const clock = createVirtualClock();
  const api = createFakeApiServer({ clock });
  api.create(nodes, { metadata: name });
  api.create(nodes, { metadata: { name: "other" } });
  const real = api.client();
  const get = (...args) => real.get(...args).finally(afterGet);
  const own = createOwnNode({ client: { ...real, get }, nodeName: "node", clock });
  const running = start(own);
  onTestFinished(() => running.stop());
  await clock.advance(0);
  return { clock, api, own, label: (zone) => api.patch(nodes, name, { metadata: { labels: { zone } } }) };
}

test("it follows this node alone, to its deletion", async () => {
  const { clock, api, own } = await setUp();
  expect(own.node.get().metadata.name).toBe("node");
  api.delete(nodes, name);
  await clock.advance(0);
  expect([own.node.get(), own.synced.get()]).toEqual([undefined, true]);
});

test("a refresh overtakes a watch that lags", async () => {
  const { api, own, label } = await setUp();
  api.dropWatches();
  label("new");
  await own.refresh(signal);
  expect(own.node.get().metadata.labels).toEqual({ zone: "new" });
});

test.for(["change", "deletion"])("a slow refresh does not undo a %s that came meanwhile", async (what) => {
  const { clock, api, own, label } = await setUp(async () => {
    if (what === "change") label("newer");
    else api.delete(nodes, name);
    await clock.advance(0);
  });
  await own.refresh(signal);
  expect(own.node.get()).toEqual(api.get(nodes, name));
});
