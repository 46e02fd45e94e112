import { createRecordingLogger, createVirtualClock } from "@kubelet-ts/base/testing";
import { expect, test } from "vitest";
import { configMaps, createKubeClient, fieldEquals, leases, nodes, pods } from "./index.ts";
import { createFakeApiServer } from "./testing/index.ts";

const name = { name: "node" };

function setUp(options = {}) {
  const clock = createVirtualClock();
  const logger = createRecordingLogger();
  const api = createFakeApiServer({ clock });
  api.create(nodes, { metadata: name });
  const notices = () => logger.lines.filter((line) => !line.startsWith('"API request"'));
  return { clock, api, notices, client: api.client({ logger, ...options }) };
}

function clientAnswering(status, text, options = {}) {
  const paths = [];
  async function* body() {
    yield Buffer.from(text);
  }
  const send = async ({ path }) => (paths.push(path), { status, body: body() });
  return { paths, client: createKubeClient({ transport: { send }, clock: createVirtualClock(), ...options }) };
}

test("calls beyond the burst are spread out at the rate, but an unmetered one goes at once", async () => {
  const { clock, api, client } = setUp({ qps: 10, burst: 2 });
  const calls = [1, 2, 3, 4].map(() => client.get(nodes, name));
  await clock.drive(Promise.all([...calls, client.get(nodes, name, { unmetered: true })]));
  expect(api.requests.map(({ atMs }) => atMs)).toEqual([0, 0, 0, 100, 200]);
  expect(clock.pendingTimers()).toBe(0);
});

test("Retry-After is waited out", async () => {
  const { clock, api, client } = setUp();
  api.inject(() => (api.requests.length < 3 ? { kind: "refuse", status: 429, retryAfterSeconds: 2 } : undefined));
  expect(await clock.drive(client.get(nodes, name))).toMatchObject({ metadata: name });
  expect(api.requests[1].atMs).toBeGreaterThanOrEqual(2000);
  expect(api.requests[2].atMs - api.requests[1].atMs).toBeGreaterThanOrEqual(2000);
});

test("a Retry-After beyond the deadline is handed to the caller at once", async () => {
  const { api, client } = setUp();
  api.inject(() => ({ kind: "refuse", status: 429, retryAfterSeconds: 60 }));
  await expect(client.get(nodes, name)).rejects.toMatchObject({ code: "TooManyRequests", retryAfterMs: 60_000 });
});

test("a write that may have taken effect is not repeated", async () => {
  const { api, client } = setUp();
  api.inject(() => ({ kind: "lose-reply" }));
  await expect(client.create(nodes, { metadata: { name: "new" } })).rejects.toMatchObject({
    code: "Unreachable",
    status: 0,
  });
  expect(api.requests).toHaveLength(1);
});

test("a call to a silent server ends at its deadline, or sooner with its signal's reason", async () => {
  const { clock, api, client } = setUp();
  api.setSilent(true);
  await expect(clock.drive(client.get(nodes, name, { timeoutMs: 5000 }))).rejects.toMatchObject({ code: "Timeout" });
  expect(clock.monotonicMs()).toBe(5000);
  await expect(client.get(nodes, name, { signal: AbortSignal.abort("why") })).rejects.toBe("why");
});

test("an outage is logged once, and so is its end", async () => {
  const { clock, api, client, notices } = setUp();
  api.setDown(true);
  await Promise.allSettled([1, 2, 3].map(() => client.get(nodes, name)));
  await clock.advance(90_000);
  api.setDown(false);
  await Promise.all([1, 2].map(() => client.get(nodes, name)));
  expect(notices()).toEqual([
    '"Cannot reach the API server; will keep trying" err="connect ECONNREFUSED"',
    '"The API server is back" away="1m30s"',
  ]);
});

test("rejected credentials are logged once", async () => {
  const { api, client, notices } = setUp();
  const accept = api.inject(() => ({ kind: "refuse", status: 401 }));
  await Promise.allSettled([1, 2].map(() => client.get(nodes, name)));
  accept();
  await client.get(nodes, name);
  expect(notices()).toEqual([expect.stringContaining("rejects our credentials"), expect.stringContaining("accepts")]);
});

test("a name stays one segment of the path, and a value one term of a selector", async () => {
  const { client, paths } = clientAnswering(200, '{"metadata":{"resourceVersion":"1"}}');
  await client.get(leases, { namespace: "ns", name: "a?b#c" });
  await client.list(pods, { fieldSelector: fieldEquals("spec.nodeName", "a,b=c") });
  for (const bad of ["", "..", "a/status", "%2e"]) {
    await expect(client.delete(configMaps, { namespace: "ns", name: bad })).rejects.toThrow("cannot be the name");
  }
  expect(paths.map(decodeURI)).toEqual([
    "/apis/coordination.k8s.io/v1/namespaces/ns/leases/a%3Fb%23c",
    "/api/v1/pods?fieldSelector=spec.nodeName%3Da\\%2Cb\\%3Dc",
  ]);
});

test.for(["<html>secret", "{}", "null"])("the reply %s is not taken for an empty list, nor quoted", async (text) => {
  const error = await clientAnswering(200, text)
    .client.list(pods)
    .catch((thrown) => thrown);
  expect(error.code).toBe("BadReply");
  expect(error.message).not.toContain("secret");
});

test("a proxy's error page is told with its status", async () => {
  const { client } = clientAnswering(502, "Bad Gateway\n");
  await expect(client.get(nodes, name)).rejects.toMatchObject({
    status: 502,
    message: "the API server answered 502: Bad Gateway",
  });
});

test("a reply beyond the limit is refused", async () => {
  const { client } = clientAnswering(200, " ".repeat(11), { maxReplyBytes: 10 });
  await expect(client.get(nodes, name)).rejects.toThrow("larger than the limit of 10 bytes");
});
