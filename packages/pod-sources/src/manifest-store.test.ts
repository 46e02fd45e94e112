import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { sourceOf } from "@kubelet-ts/kube-model";
import { expect, it } from "vitest";
import { createPodSources, type PodSourcesOptions } from "./index.ts";

const NEVER = new AbortController().signal;
const APP = { namespace: "default", name: "app" };

const manifest = (image: string, name = "app") =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\nspec:\n  containers:\n  - name: main\n    image: ${image}\n`;

function createWorld() {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });

  async function boot(options: Partial<PodSourcesOptions> = {}) {
    const sources = createPodSources({ nodeName: "node", acceptManifests: true, host, clock, ...options });
    const { stop } = start(sources);
    async function running() {
      await clock.advance(1000);
      return sources.list().map((pod) => `${sourceOf(pod)} ${pod.metadata.name} ${pod.spec.containers[0]!.image}`);
    }
    await running();
    return { sources, store: sources.store!, running, stop };
  }
  return { host, boot };
}

it("runs, replaces and stops the pod of a manifest that is put", async () => {
  const { store, running } = await createWorld().boot();
  expect(await store.list()).toEqual([]);
  expect(await store.put(APP, manifest("a"), NEVER)).toEqual({ kind: "created", warnings: [] });
  expect(await running()).toEqual(["endpoint app-node a"]);
  expect(await store.put(APP, `${manifest("b")}    imagepullpolicy: Never\n`, NEVER)).toEqual({
    kind: "replaced",
    warnings: [expect.stringMatching(/^line 8: .*imagePullPolicy/)],
  });
  expect(await running()).toEqual(["endpoint app-node b"]);
  expect(await store.list()).toEqual([APP]);
  expect([await store.delete(APP, NEVER), await store.delete(APP, NEVER)]).toEqual([true, false]);
  expect(await running()).toEqual([]);
});

it("keeps a manifest and its pod's UID across restarts, and runs it only while switched on", async () => {
  const { boot } = createWorld();
  const first = await boot();
  await first.store.put(APP, manifest("a"), NEVER);
  await first.running();
  await first.stop();
  const off = await boot({ acceptManifests: false });
  expect([off.store, await off.running()]).toEqual([undefined, []]);
  await off.stop();
  const again = await boot();
  expect(again.sources.list()).toEqual(first.sources.list());
  expect(await again.store.get(APP)).toBe(manifest("a"));
});

it.each([
  ["kind: [Pod\n", /^line 1: /],
  [manifest("b", "other"), /the pod default\/app-node alone, but describes default\/other-node$/],
  [`${manifest("b")}---\n${manifest("b", "other")}`, /describes default\/app-node, default\/other-node$/],
  ["{kind: PodList, items: []}", /describes none$/],
])("refuses %j and keeps what it had", async (text, message) => {
  const { store, running } = await createWorld().boot();
  await store.put(APP, manifest("a"), NEVER);
  expect(await store.put(APP, text, NEVER)).toEqual({ kind: "invalid", message: expect.stringMatching(message) });
  expect(await running()).toEqual(["endpoint app-node a"]);
});

it("lets no name lead out of its folder", async () => {
  const { host, boot } = createWorld();
  const { store } = await boot();
  host.put("/var/lib/kubelet/kubelet-ts/a_b.yaml", "secret");
  await store.put(APP, manifest("a"), NEVER);
  const outside = { namespace: "../a", name: "b" };
  expect([await store.get(outside), await store.delete(outside, NEVER)]).toEqual([undefined, false]);
});

it("leaves a pod of the manifest folder to that folder", async () => {
  const { host, boot } = createWorld();
  host.put("/manifests/app.yaml", manifest("a"));
  const { store, running } = await boot({ staticPodPath: "/manifests" });
  expect(await store.put(APP, manifest("b"), NEVER)).toEqual({
    kind: "conflict",
    message: "the pod default/app-node comes from the file source",
  });
  expect(await running()).toEqual(["file app-node a"]);
});

it("holds its limit against puts that come at once, and still replaces at the limit", async () => {
  const { store } = await createWorld().boot();
  const put = (name: string) => store.put({ ...APP, name }, manifest("a", name), NEVER);
  const outcomes = await Promise.all(Array.from({ length: 258 }, (_, index) => put(`p${index}`)));
  expect(outcomes.filter(({ kind }) => kind === "created")).toHaveLength(256);
  expect(outcomes.at(-1)).toEqual({ kind: "conflict", message: "the limit of 256 manifests is reached" });
  expect((await put("p0")).kind).toBe("replaced");
});
