import { Readable } from "node:stream";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import type { HttpRequest } from "@kubelet-ts/host";
import type { Activity } from "@kubelet-ts/stats";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { Explanation, PodExplanation } from "../explain/index.ts";
import { createDashboard, type DashboardOptions } from "./index.ts";
import { bytes, cores, roundedUp } from "./units.ts";

function podOf(name: string, fields: Partial<PodExplanation> = {}): PodExplanation {
  const containers = [{ name: "main", role: "main" as const, image: "busybox:1", state: "Ready", restarts: 0 }];
  return {
    namespace: "shop",
    name,
    uid: name,
    health: "ready",
    sinceMs: 0,
    findings: [],
    containers,
    adopted: false,
    timeline: [],
    ...fields,
  };
}

function setUp(pods = [podOf("web")], more: Partial<DashboardOptions> = {}, troubles: Explanation["troubles"] = []) {
  const clock = createVirtualClock();
  const counters = { sinceMs: clock.nowMs() };
  const activity = (): Activity => {
    const seconds = (clock.nowMs() - counters.sinceMs) / 1000;
    return { atMs: clock.nowMs(), cpuSeconds: seconds / 4, workingSetBytes: 2 ** 20, receivedBytes: seconds * 100 };
  };
  const sampleActivity = vi.fn(async () => ({
    node: activity(),
    pods: new Map(pods.map(({ uid }) => [uid, { ...activity(), containers: new Map([["main", activity()]]) }])),
  }));
  const handle = createDashboard({
    explain: (name) => ({
      atMs: clock.nowMs(),
      node: "n1",
      troubles,
      pods: pods.filter((pod) => !name || name === `shop/${pod.name}`),
    }),
    node: () => ({ status: { capacity: { cpu: "2", memory: "4Gi" } } }),
    headroom: async () => [
      { signal: "memory.available", resource: "memory", capacity: 4096, available: 1000, threshold: 2024 },
    ],
    sampleActivity,
    clock,
    ...more,
  });
  async function get(url: string, fields: Partial<HttpRequest> = {}) {
    const { signal } = new AbortController();
    const request = {
      method: "GET",
      url,
      headers: { host: "localhost:4194" },
      body: Readable.from([]),
      remoteAddress: "",
      wantsUpgrade: false,
      signal,
    };
    return (await clock.drive(handle({ ...request, ...fields }))) as { status: number; body: string };
  }
  return { clock, counters, sampleActivity, get, json: async (url: string) => JSON.parse((await get(url)).body) };
}

test("only loopback's own names are served, and only reads", async () => {
  const { get, sampleActivity } = setUp();
  for (const host of [
    undefined,
    "",
    "example.test",
    "localhost.example.test",
    "127.0.0.1.example.test:4194",
    "localhost, example.test",
  ]) {
    expect((await get("/api/pods", { headers: { host } })).status).toBe(403);
  }
  expect((await get("/", { method: "POST" })).status).toBe(405);
  expect(sampleActivity).not.toHaveBeenCalled();
  for (const host of ["localhost", "LocalHost:8080", "127.0.0.1:4194", "[::1]:4194"]) {
    expect((await get("/", { headers: { host } })).status).toBe(200);
  }
});

test("it samples only for a look, once for many viewers, and lets the history go when nobody looks", async () => {
  const { get, json, clock, sampleActivity } = setUp();
  await Promise.all([get("/"), get("/api/pods"), get("/pods/shop/web")]);
  await clock.advance(2000);
  expect(sampleActivity).toHaveBeenCalledTimes(1);
  expect((await json("/api/node")).history).toMatchObject({
    cpuCores: [null, 0.25],
    receivedBytesPerSecond: [null, 100],
    sentBytesPerSecond: [null, null],
  });
  await clock.advance(3_600_000);
  expect(sampleActivity).toHaveBeenCalledTimes(2);
  expect((await json("/api/node")).history.atMs).toHaveLength(1);
});

test("the history holds five minutes, and claims no rate over a gap or a restart", async () => {
  const { json, clock, counters } = setUp();
  const after = async (ms: number) => (
    await clock.advance(ms),
    (await json("/api/pods/shop/web")).containers[0].history.cpuCores
  );
  for (let look = 0; look < 40; look++) await after(10_000);
  expect(await after(10_000)).toEqual(Array(31).fill(0.25));
  expect((await after(60_000)).at(-1)).toBeNull();
  counters.sinceMs = clock.nowMs();
  expect((await after(2000)).at(-1)).toBeNull();
  expect((await after(2000)).at(-1)).toBe(0.25);
});

test("text that could hold a secret is in no page and no reply", async () => {
  const finding = { reason: "R", failing: true, summary: "It failed", output: "hunter2" };
  const { get } = setUp([podOf("web", { findings: [finding] })], {}, [finding]);
  for (const url of ["/", "/pods/shop/web", "/api/node", "/api/pods", "/api/pods/shop/web"]) {
    const { body } = await get(url);
    expect(body).toContain("It failed");
    expect(body).not.toContain("hunter2");
  }
});

test("whatever a pod or an address says, it adds no tag and no attribute", async () => {
  const shapes = async (words: string) => {
    const findings = [{ reason: words, container: words, failing: true, summary: words, error: words, fix: words }];
    const containers = [{ name: words, role: "main" as const, image: words, state: words, restarts: 0 }];
    const timeline = [{ kind: "pull" as const, subject: words, fromMs: 0, outcome: "going" as const, failures: 0 }];
    const { get } = setUp([podOf("web", { uid: words, findings, containers, timeline })], {}, findings);
    const typed = encodeURIComponent(words);
    const pages = await Promise.all(
      ["/", "/pods/shop/web", `/?q=x${typed}&sort=${typed}`, `/pods/x/${typed}`].map((url) => get(url)),
    );
    return pages.map(({ body }) => body.replace(/[^<>"]/g, ""));
  };
  const plain = await shapes("plain");
  const words = fc.string({
    unit: fc.constantFrom("<", ">", '"', "'", "&", "b", " ", "\n", "</a>", "${", "\u202E"),
    minLength: 1,
  });
  await fc.assert(
    fc.asyncProperty(words, async (text) => {
      expect(await shapes(text)).toEqual(plain);
    }),
    { numRuns: 20 },
  );
});

test("figures that hang cost a notice, and the explanation is still shown", async () => {
  const { get } = setUp([podOf("web")], { sampleActivity: () => new Promise(() => {}) });
  const { status, body } = await get("/");
  expect(status).toBe(200);
  expect(body).toMatch(
    /Some figures could not be read: timed out after 4s.*1 KiB<\/b> <span class="muted">short.*\/pods\/shop\/web/s,
  );
});

test("failing pods come first, and the query filters and sorts", async () => {
  const { get } = setUp([podOf("a", { sinceMs: 1 }), podOf("b", { health: "failing" }), podOf("c", { sinceMs: 2 })]);
  const order = async (url: string) =>
    [...(await get(url)).body.matchAll(/id="pod-(\w)"/g)].map(([, uid]) => uid).join("");
  expect([
    await order("/"),
    await order("/?sort=age"),
    await order("/?q=READY"),
    await order("/?sort=__proto__"),
  ]).toEqual(["bac", "cab", "ac", "bac"]);
  expect((await get("/?q=zebra")).body).toContain("No pod matches");
  expect((await get("/pods/shop/%zz")).status).toBe(404);
});

test("figures are written as Kubernetes writes them", () => {
  expect([0, 1023, 1536, 250 * 2 ** 20, NaN].map(bytes)).toEqual(["0 B", "1023 B", "1.5 KiB", "250 MiB", "–"]);
  expect([0.0004, 0.25, 0.9999, 1.5].map(cores)).toEqual(["0m", "250m", "1 core", "1.5 cores"]);
  expect([roundedUp(0.03, 1000), roundedUp(600, 1024), roundedUp(3 * 2 ** 20, 1024)]).toEqual([
    0.05,
    1024,
    4 * 2 ** 20,
  ]);
});
