import { createWatched, formatMicroTime, KubeletError } from "@kubelet-ts/base";
import { createRecordingLogger, createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost, createFakeNetwork } from "@kubelet-ts/host/testing";
import { nodes, pods } from "@kubelet-ts/kube-client";
import { createFakeApiServer } from "@kubelet-ts/kube-client/testing";
import { CONFIG_ANNOTATIONS, CRI_ANNOTATIONS } from "@kubelet-ts/kube-model";
import { describe, expect, it } from "vitest";
import { createPodSources, type PodSourcesOptions } from "./index.ts";

const DIR = "/etc/kubernetes/manifests";
const APP = `${DIR}/app.yaml`;
const STATE = "/var/lib/kubelet/kubelet-ts/static-pods-file.json";
const MIRROR = { namespace: "default", name: "app-node" };
const BROKEN = "apiVersion: v1\nkind: Pod\nmetadata: [oops\n";

const manifest = (image: string, name = "app") =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\nspec:\n  containers:\n  - name: main\n    image: ${image}\n`;

function createWorld() {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const network = createFakeNetwork({ clock });
  const api = createFakeApiServer({ clock });

  async function boot(options: Partial<PodSourcesOptions> = {}) {
    const logger = createRecordingLogger();
    const events: string[] = [];
    const changes: string[] = [];
    const sources = createPodSources({
      nodeName: "node",
      staticPodPath: DIR,
      events: { record: (about, type, reason, message) => events.push(`${about.kind} ${type} ${reason}: ${message}`) },
      random: createSeededRandom(1),
      ...{ host, network, clock, logger, ...options },
    });
    sources.onChange(({ kind, pod }) => changes.push(`${kind} ${pod.spec.containers[0]!.image}`));
    const { stop } = start(sources);
    await clock.advance(1000);
    return { sources, events, changes, logger, stop };
  }

  async function save(path: string, text: string | Uint8Array) {
    host.put(path, text);
    await clock.advance(1000);
  }

  function fail(operation: string, path: string) {
    host.intercept = (called, at) => {
      if (called === operation && at === path) throw new KubeletError("EIO", "I/O error");
    };
  }

  return { clock, host, network, api, boot, save, fail };
}

describe("a manifest folder", () => {
  it("is followed at once, even if it appears later, and leaves nothing running when stopped", async () => {
    const { clock, host, boot, save } = createWorld();
    const { sources, changes, stop } = await boot();
    expect(sources.synced.get()).toEqual(new Set(["api", "file", "http", "endpoint"]));
    host.put(APP, manifest("a"));
    await clock.advance(50);
    expect(changes).toEqual(["set a"]);
    const first = sources.list()[0]!.metadata;
    await save(APP, manifest("b"));
    expect(sources.list()[0]!.metadata.annotations![CONFIG_ANNOTATIONS.hash]).not.toBe(
      first.annotations![CONFIG_ANNOTATIONS.hash],
    );
    expect(sources.get(first.uid)).toBeUndefined();
    host.now.remove(APP);
    await clock.advance(1000);
    expect(changes).toEqual(["set a", "removed a", "set b", "removed b"]);
    await stop();
    expect(clock.pendingTimers()).toBe(0);
  });

  it("is rescanned when it cannot be watched", async () => {
    const { clock, host, boot } = createWorld();
    const watch = () => {
      throw new KubeletError("ENOSPC", "no more watches");
    };
    const { changes } = await boot({ host: { files: { ...host.files, watch } } });
    host.put(APP, manifest("a"));
    await clock.advance(21_000);
    expect(changes).toEqual(["set a"]);
  });

  it("is read whatever the extension or encoding, through links, but for dot files and folders", async () => {
    const { host, boot, save } = createWorld();
    host.put(`${DIR}/a.manifest`, Buffer.from(`\uFEFF${manifest("a", "a")}`, "utf16le"));
    host.put(`${DIR}/.hidden.yaml`, manifest("hidden", "hidden"));
    host.put(`${DIR}/sub/inner.yaml`, manifest("inner", "inner"));
    host.put("/opt/b.yaml", manifest("b", "b"));
    host.now.symlink("/opt/b.yaml", `${DIR}/b`);
    const { changes, events } = await boot();
    await save("/opt/b.yaml", manifest("c", "b"));
    expect(changes).toEqual(["set a", "set b", "removed b", "set c"]);
    expect(events).toEqual([]);
  });

  it("may be a single file", async () => {
    const { boot, save } = createWorld();
    const { changes } = await boot({ staticPodPath: APP });
    await save(`${DIR}/other.yaml`, manifest("other", "other"));
    await save(APP, manifest("a"));
    expect(changes).toEqual(["set a"]);
  });

  it("loses no pod to an editor's save or to a rename", async () => {
    const { clock, host, boot, save } = createWorld();
    const whole = `${manifest("a")}    args: [x]\n`;
    host.put(APP, whole);
    const { changes, events } = await boot();
    host.now.rename(APP, `${APP}~`);
    for (const text of ["", manifest("a"), `# edited\n${whole}`]) {
      await clock.advance(300);
      host.put(APP, text);
    }
    host.now.remove(`${APP}~`);
    await clock.advance(1000);
    host.now.rename(APP, `${DIR}/web.yaml`);
    await save(`${DIR}/.swap`, "");
    expect([changes, events]).toEqual([["set a"], []]);
  });

  it("is unknown, not empty, while it cannot be listed", async () => {
    const { clock, host, boot, fail } = createWorld();
    host.put(APP, manifest("a"));
    const first = await boot();
    fail("list", DIR);
    await clock.advance(60_000);
    expect([first.changes, first.events]).toEqual([["set a"], [expect.stringContaining("ManifestsUnavailable")]]);
    await first.stop();
    const { sources, changes } = await boot();
    expect([changes, sources.synced.get().has("file")]).toEqual([["set a"], false]);
    host.intercept = undefined;
    await clock.advance(21_000);
    expect([changes, sources.synced.get().has("file")]).toEqual([["set a"], true]);
  });

  it("is not synced while an I/O error hides a file that was never read", async () => {
    const { host, boot, fail } = createWorld();
    host.put(APP, manifest("a"));
    fail("readText", APP);
    expect((await boot()).sources.synced.get().has("file")).toBe(false);
  });

  it("refuses a pipe and a huge file by name, and goes on", async () => {
    const { host, boot } = createWorld();
    host.putSpecial(`${DIR}/pipe`, "fifo");
    host.put(`${DIR}/core`, new Uint8Array(2 ** 21));
    host.put(APP, manifest("a"));
    const { sources, changes, events } = await boot();
    expect(events).toEqual([expect.stringContaining(`${DIR}/core`), expect.stringContaining(`${DIR}/pipe`)]);
    expect([changes, sources.synced.get().has("file")]).toEqual([["set a"], true]);
  });
});

describe("a broken manifest", () => {
  it("is reported once, and its last good pod stays, across a restart too", async () => {
    const { clock, host, boot, save } = createWorld();
    host.put(APP, manifest("a"));
    const first = await boot();
    await save(APP, BROKEN);
    await clock.advance(120_000);
    expect(first.events).toEqual([expect.stringMatching(/^Node Warning InvalidManifest: .*app\.yaml, line 3: /)]);
    expect(first.logger.lines).toEqual([expect.stringContaining("app.yaml, line 3")]);
    expect(first.changes).toEqual(["set a"]);
    await first.stop();
    expect((await boot()).sources.list()).toEqual(first.sources.list());
    expect(host.now.stat(STATE)!.mode).toBe(0o600);
  });

  it("is not replaced by its backup, before or after a restart", async () => {
    const { host, boot, save } = createWorld();
    host.put(APP, manifest("new"));
    const first = await boot();
    await save(`${APP}.bak`, manifest("old"));
    await save(`${DIR}/aaa.yaml`, manifest("older"));
    await save(APP, BROKEN);
    await first.stop();
    expect([first.changes, (await boot()).changes]).toEqual([["set new"], ["set new"]]);
    expect(first.events[0]).toMatch(/DuplicateManifest: .*app\.yaml\.bak is skipped/);
  });

  it("holds its backup back even if it was never valid", async () => {
    const { host, boot, save } = createWorld();
    host.put(APP, BROKEN);
    host.put(`${APP}.bak`, manifest("old"));
    const { changes } = await boot();
    await save(APP, manifest("new"));
    expect(changes).toEqual(["set new"]);
  });
});

describe("after a restart", () => {
  it("never announces what was changed or removed in the meantime", async () => {
    const { host, boot } = createWorld();
    host.put(APP, manifest("a"));
    host.put(`${DIR}/gone.yaml`, manifest("gone", "gone"));
    await (await boot()).stop();
    host.put(APP, manifest("b"));
    host.now.remove(`${DIR}/gone.yaml`);
    expect((await boot()).changes).toEqual(["set b"]);
  });

  it.each(["{", '{"version":2}', '{"version":1,"texts":{"a":1}}'])(
    "keeps the UID though the record is %s",
    async (state) => {
      const { host, boot } = createWorld();
      host.put(APP, manifest("a"));
      const first = await boot();
      await first.stop();
      host.put(STATE, state);
      expect((await boot()).sources.list()[0]!.metadata.uid).toBe(first.sources.list()[0]!.metadata.uid);
    },
  );

  it("runs pods though the record cannot be written", async () => {
    const { host, boot, fail } = createWorld();
    host.put(APP, manifest("a"));
    fail("writeAtomic", STATE);
    const { changes, logger } = await boot();
    expect([changes, logger.lines]).toEqual([["set a"], [expect.stringContaining("Cannot record")]]);
  });
});

describe("a sandbox of the Go kubelet", () => {
  async function swapped() {
    const world = createWorld();
    await world.save(APP, manifest("a"));
    const annotations = {
      [CONFIG_ANNOTATIONS.source]: "file",
      [CONFIG_ANNOTATIONS.hash]: "go1",
      [CONFIG_ANNOTATIONS.seen]: formatMicroTime(world.clock.nowMs()),
    };
    await world.clock.advance(5000);
    const runningStaticPods = async () => [{ uid: "go1", ...MIRROR, annotations }];
    return { ...world, annotations, runningStaticPods };
  }

  it("lends its UID until the manifest changes, and never after", async () => {
    const { host, boot, save, annotations, runningStaticPods } = await swapped();
    await (await boot({ runningStaticPods })).stop();
    const second = await boot();
    expect(second.sources.list()[0]!.metadata).toMatchObject({ uid: "go1", annotations });
    await save(APP, manifest("b"));
    await second.stop();
    const ancient = async (path: string) => ({ ...(await host.files.stat(path))!, mtimeMs: 0 });
    const third = await boot({ runningStaticPods, host: { files: { ...host.files, stat: ancient, lstat: ancient } } });
    expect(third.sources.list()[0]!.metadata.uid).not.toBe("go1");
  });

  it("is not adopted if the manifest was written after it started", async () => {
    const { boot, save, runningStaticPods } = await swapped();
    await save(APP, manifest("b"));
    expect((await boot({ runningStaticPods })).sources.list()[0]!.metadata.uid).not.toBe("go1");
  });

  it("is not adopted again by a manifest that was edited after the clock was set back", async () => {
    const { clock, boot, save, runningStaticPods } = await swapped();
    const first = await boot({ runningStaticPods });
    clock.jump(-86_400_000);
    await save(APP, manifest("b"));
    await first.stop();
    expect((await boot({ runningStaticPods })).sources.list()[0]!.metadata.uid).not.toBe("go1");
  });

  it("is told from one of ours, which no other manifest adopts even when our record is lost", async () => {
    const { boot, annotations } = await swapped();
    const ours = { uid: "ours", ...MIRROR, annotations: { ...annotations, [CRI_ANNOTATIONS.ownStaticPod]: "true" } };
    expect((await boot({ runningStaticPods: async () => [ours] })).sources.list()[0]!.metadata.uid).not.toBe("ours");
  });

  it("is waited for while the runtime is down", async () => {
    const { clock, boot, runningStaticPods } = await swapped();
    let isUp = false;
    const { sources } = await boot({
      runningStaticPods: () => (isUp ? runningStaticPods() : Promise.reject(new Error("down"))),
    });
    expect(sources.synced.get().has("file")).toBe(false);
    isUp = true;
    await clock.advance(2000);
    expect(sources.get("go1")).toBeDefined();
  });
});

describe("a manifest URL", () => {
  async function served() {
    const world = createWorld();
    const reply = { status: 200, body: manifest("a"), headers: {} };
    const tokens: unknown[] = [];
    for (const port of [80, 81]) {
      const handler = async ({ headers }: { headers: Record<string, unknown> }) => {
        tokens.push(headers["x-token"]);
        return port === 80 ? reply : { status: 200, body: manifest("moved") };
      };
      await world.network.serve({ host: "127.0.0.1", port }, handler, new AbortController().signal);
    }
    const options = { manifestUrl: "http://127.0.0.1/pods?key=hunter2", manifestUrlHeaders: { "X-Token": ["t"] } };
    return { ...world, reply, tokens, options };
  }

  it("keeps its pods through failures and empty answers, until it lists none", async () => {
    const { clock, boot, reply, options } = await served();
    const { changes, events } = await boot(options);
    for (const next of [{ status: 500 }, { status: 200, body: "" }]) {
      Object.assign(reply, next);
      await clock.advance(60_000);
    }
    expect(changes).toEqual(["set a"]);
    expect(events).toEqual([expect.stringContaining("answered 500"), expect.stringContaining("no pod in it")]);
    expect(events.join()).not.toContain("hunter2");
    reply.body = '{"apiVersion":"v1","kind":"PodList","items":[]}';
    await clock.advance(21_000);
    expect(changes).toEqual(["set a", "removed a"]);
  });

  it("sends its headers to its own server only", async () => {
    const { boot, reply, tokens, options } = await served();
    Object.assign(reply, { status: 302, headers: { location: "http://127.0.0.1:81/" } });
    expect([(await boot(options)).changes, tokens]).toEqual([["set moved"], ["t", undefined]]);
  });

  it("is not synced while it fails, and yields a name to a file", async () => {
    const { clock, host, boot, reply, options } = await served();
    host.put(APP, manifest("file"));
    reply.status = 503;
    const { sources, changes, events } = await boot(options);
    expect(sources.synced.get().has("http")).toBe(false);
    reply.status = 200;
    await clock.advance(5000);
    expect([changes, sources.synced.get().has("http")]).toEqual([["set file"], true]);
    expect(events.at(-1)).toContain("another pod has its name");
  });
});

describe("the API server", () => {
  const bound = (name: string, metadata = {}, nodeName = "node") => ({
    metadata: { name, namespace: "default", uid: name, ...metadata },
    spec: { nodeName, containers: [{ name: "main", image: name }] },
  });

  it("gives the node's pods oldest first, none of them passing as static", async () => {
    const { clock, api, boot } = createWorld();
    api.create(pods, bound("z", { annotations: { [CONFIG_ANNOTATIONS.source]: "file" } }));
    await clock.advance(2000);
    api.create(pods, bound("a"));
    api.create(pods, bound("elsewhere", {}, "other"));
    const { sources, changes } = await boot({ client: api.client() });
    const { annotations } = sources.get("z")!.metadata;
    expect(annotations![CONFIG_ANNOTATIONS.source]).toBe("api");
    api.patch(pods, { namespace: "default", name: "z" }, { status: { phase: "Running" } }, { subresource: "status" });
    api.delete(pods, { namespace: "default", name: "a" }, { gracePeriodSeconds: 0 });
    await clock.advance(10);
    expect(changes).toEqual(["set z", "set a", "set z", "set a", "removed a"]);
    expect(sources.get("z")!.metadata.annotations).toEqual(annotations);
  });

  it("gets a mirror pod once the Node exists, and again whenever that is deleted or outdated", async () => {
    const { clock, host, api, boot, save } = createWorld();
    host.put(APP, manifest("a"));
    const node = createWatched<object | undefined>(undefined);
    const { sources, changes } = await boot({ client: api.client(), node });
    const told: string[] = [];
    sources.onMirrorChange((uid) => told.push(uid));
    node.set(api.create(nodes, { metadata: { name: "node", uid: "n1" } }));
    await clock.advance(10);
    const { uid } = sources.list()[0]!.metadata;
    const first = sources.mirrorOf(uid)!.metadata;
    expect(first).toMatchObject({
      annotations: { [CONFIG_ANNOTATIONS.mirror]: uid },
      ownerReferences: [{ kind: "Node", uid: "n1", controller: true }],
    });
    expect(told).toEqual([uid]);
    api.delete(pods, MIRROR, { gracePeriodSeconds: 30 });
    await clock.advance(10);
    expect(sources.mirrorOf(uid)!.metadata.uid).not.toBe(first.uid);
    await save(APP, manifest("b"));
    expect(api.get(pods, MIRROR)!.spec.containers[0]!.image).toBe("b");
    expect(changes).toEqual(["set a", "removed a", "set b"]);
  });

  it("loses an orphaned mirror pod only once the static pods are known and its pod has stopped", async () => {
    const { clock, host, api, boot, fail } = createWorld();
    api.create(pods, bound("app-node", { annotations: { [CONFIG_ANNOTATIONS.mirror]: "h" } }));
    host.now.makeDir(DIR);
    fail("list", DIR);
    const stoppingPods = createWatched(new Set<string>());
    await boot({ client: api.client(), stoppingPods });
    stoppingPods.set(new Set(["default/app-node"]));
    host.intercept = undefined;
    await clock.advance(60_000);
    expect(api.get(pods, MIRROR)).toBeDefined();
    stoppingPods.set(new Set());
    await clock.advance(10);
    expect(api.get(pods, MIRROR)).toBeUndefined();
  });

  it("is not needed for static pods, and never loses an ordinary pod to a mirror's name", async () => {
    const { clock, host, api, boot } = createWorld();
    api.create(nodes, { metadata: { name: "node" } });
    api.create(pods, bound("app-node"));
    api.setDown(true);
    host.put(APP, manifest("a"));
    const { sources, changes, logger } = await boot({ client: api.client() });
    expect([changes, sources.synced.get().has("api")]).toEqual([["set a"], false]);
    api.setDown(false);
    await clock.advance(120_000);
    expect(api.get(pods, MIRROR)!.metadata.uid).toBe("app-node");
    expect(logger.lines.filter((line) => line.startsWith('"Cannot update a mirror pod"'))).toHaveLength(1);
  });
});
