import { createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { configMaps, createPodObjects, pods, secrets } from "./index.ts";
import { createFakeApiServer } from "./testing/index.ts";

const { signal } = new AbortController();
const metadata = { namespace: "default", name: "settings" };
const user = (name) => makePod(name, { volumes: [{ name: "v", configMap: { name: "settings" } }] });

function setUp() {
  const clock = createVirtualClock();
  const api = createFakeApiServer({ clock });
  const objects = createPodObjects({ client: api.client(), clock, random: createSeededRandom(1) });
  const told = [];
  objects.onChange((uid) => told.push(uid));
  const running = start(objects);
  onTestFinished(() => running.stop());
  const pod = api.create(pods, makePod("web"));
  return {
    clock,
    api,
    objects,
    told,
    settings: () => objects.configMap("default", "settings", signal),
    token: (more = {}, own = signal) =>
      objects.token({ namespace: "default", serviceAccount: "default", pod, ...more }, own),
  };
}

test("every kind of reference is watched, those of a container added later too", async () => {
  const { clock, api, objects } = setUp();
  const ref = (name) => ({ name, key: "k" });
  const pod = makePod("web", {
    imagePullSecrets: [{ name: "s1" }, {}],
    initContainers: [makeContainer("init", { envFrom: [{ configMapRef: ref("c1") }, { secretRef: ref("s2") }] })],
    containers: [makeContainer("main", { env: [{ name: "A", valueFrom: { configMapKeyRef: ref("c2") } }] })],
    volumes: [
      { name: "a", secret: { secretName: "s3" } },
      { name: "b", projected: { sources: [{ configMap: ref("c3") }, { secret: ref("s4") }] } },
      { name: "c", csi: { driver: "d", nodePublishSecretRef: ref("s5") } },
    ],
  });
  objects.track(pod);
  const ephemeralContainers = [
    makeContainer("debug", { env: [{ name: "B", valueFrom: { secretKeyRef: ref("s6") } }] }),
  ];
  objects.track({ ...pod, spec: { ...pod.spec, ephemeralContainers } });
  await clock.advance(0);
  const watched = api.openWatches().map(({ resource, query }) => `${resource[0]}:${query.fieldSelector.split("=")[1]}`);
  expect(watched.toSorted().join(" ")).toBe("c:c1 c:c2 c:c3 s:s1 s:s2 s:s3 s:s4 s:s5 s:s6");
});

test("pods share one list and one watch, which ends with the last of them", async () => {
  const { clock, api, objects, settings, told } = setUp();
  api.create(configMaps, { metadata });
  for (const name of ["a", "b"]) objects.track(user(name));
  expect((await settings()).kind).toBe("found");
  objects.forget("uid-a");
  await clock.advance(0);
  expect([api.requests.length, api.openWatches().length, told]).toEqual([2, 1, []]);
  objects.forget("uid-b");
  await clock.advance(0);
  expect([api.openWatches().length, clock.pendingTimers()]).toEqual([0, 0]);
});

test("each user hears at once when an object appears, changes and vanishes", async () => {
  const { clock, api, objects, settings, told } = setUp();
  for (const pod of [user("a"), user("b"), makePod("other")]) objects.track(pod);
  expect(await settings()).toEqual({ kind: "missing" });
  for (const [write, expected] of [
    [() => api.create(configMaps, { metadata }), { kind: "found" }],
    [() => api.patch(configMaps, metadata, { data: { a: "1" } }), { object: { data: { a: "1" } } }],
    [() => api.delete(configMaps, metadata), { kind: "missing" }],
  ]) {
    write();
    await clock.advance(0);
    expect(told.splice(0)).toEqual(["uid-a", "uid-b"]);
    expect(await settings()).toMatchObject(expected);
  }
});

test("an immutable object is not watched, yet a new pod sees its successor", async () => {
  const { clock, api, objects, settings } = setUp();
  for (const name of ["a", "b"]) {
    api.create(configMaps, { metadata, immutable: true, data: { name } });
    objects.track(user(name));
    expect((await settings()).object.data).toEqual({ name });
    api.delete(configMaps, metadata);
  }
  objects.track(user("b"));
  await clock.advance(0);
  expect(api.requests.map(({ verb }) => verb)).toEqual(["list", "list"]);
});

test("an object that cannot be listed is unknown and not missing, and its users hear once it is known", async () => {
  const { clock, api, objects, settings, told } = setUp();
  const allow = api.inject(() => ({ kind: "refuse", status: 403, message: "no relationship" }));
  objects.track(user("a"));
  expect(await clock.drive(settings())).toEqual({
    kind: "unknown",
    message: "cannot get ConfigMap default/settings: no relationship",
  });
  allow();
  await clock.advance(5000);
  expect([told, await settings()]).toEqual([["uid-a"], { kind: "missing" }]);
});

test("an object that no pod refers to is fetched directly", async () => {
  const { api, objects } = setUp();
  api.create(secrets, { metadata });
  expect((await objects.secret("default", "settings", signal)).kind).toBe("found");
  api.setDown(true);
  expect((await objects.secret("default", "settings", signal)).kind).toBe("unknown");
});

test("an authorizer that lags by 20 ms delays a pod's object and token by less than 50", async () => {
  const { clock, api, objects, settings, token } = setUp();
  api.inject(({ atMs }) => (atMs < 20 ? { kind: "refuse", status: 403 } : undefined));
  objects.track(user("web"));
  await clock.drive(Promise.all([settings(), token()]));
  expect(clock.monotonicMs()).toBeLessThan(50);
});

test("a pending pod's token is requested when it is tracked, and only once", async () => {
  const { clock, api, objects, token } = setUp();
  const volumes = [
    { name: "t", projected: { sources: [{ serviceAccountToken: { path: "t", expirationSeconds: 3607 } }] } },
  ];
  objects.track({ ...makePod("web", { volumes }), status: { phase: "Pending" } });
  await clock.advance(0);
  expect(api.requests).toMatchObject([
    { body: { spec: { boundObjectRef: { kind: "Pod", name: "web", uid: "uid-web" } } } },
  ]);
  await token({ expirationSeconds: 3607, audiences: [] });
  expect(api.requests).toHaveLength(1);
});

test.for([
  [3600, 2880],
  [864_000, 86_400],
])("a token for %i s is kept for about %i s", async ([expirationSeconds, keptSeconds]) => {
  const { clock, token } = setUp();
  const first = await token({ expirationSeconds });
  await clock.advance((keptSeconds - 10) * 1000);
  expect((await token({ expirationSeconds })).token).toBe(first.token);
  await clock.advance(10_000);
  expect((await token({ expirationSeconds })).token).not.toBe(first.token);
});

test("a token that cannot be renewed is served until it expires, and never after", async () => {
  const { clock, api, token } = setUp();
  const first = await token();
  api.setDown(true);
  await clock.advance(3_000_000);
  const again = await token();
  expect(again.token).toBe(first.token);
  expect(again.refreshAtMs).toBeGreaterThan(clock.nowMs());
  await clock.advance(600_000);
  await expect(token()).rejects.toMatchObject({ code: "Unreachable" });
});

test("a token is renewed on time though the clock has been set back", async () => {
  const { clock, token } = setUp();
  const first = await token();
  clock.jump(-7_200_000);
  expect(await token()).toMatchObject({ token: first.token, refreshAtMs: first.refreshAtMs - 7_200_000 });
  await clock.advance(2_880_000);
  expect((await token()).token).not.toBe(first.token);
});

test("tokens differ by audience, and are dropped with their pod", async () => {
  const { objects, token } = setUp();
  const issued = [await token(), await token({ audiences: ["vault"] })];
  objects.forget("uid-web");
  expect(new Set([...issued, await token()].map((each) => each.token)).size).toBe(3);
});

test("one caller's cancellation does not fail another that waits for the same token", async () => {
  const { clock, api, token } = setUp();
  api.inject(() => ({ kind: "delay", delayMs: 100 }));
  const controller = new AbortController();
  const both = Promise.allSettled([token({}, controller.signal), token()]);
  controller.abort();
  expect((await clock.drive(both)).map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
});
