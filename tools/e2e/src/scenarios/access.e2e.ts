import { expect } from "vitest";
import { accountThatMay } from "../harness/accounts.ts";
import {
  certificateCaller,
  differs,
  facts,
  statusAt,
  test,
  WEBSOCKET,
  type Caller,
  type CallOptions,
} from "../harness/index.ts";

/** Every route, with the rights that let a caller in. The pod does not exist, so being let in does nothing. */
const ROUTES: Record<string, string[]> = {
  "GET /healthz": ["get healthz", "get proxy"],
  "GET /healthz/ping": ["get healthz", "get proxy"],
  "GET /pods": ["get pods", "get proxy"],
  "GET /runningpods/": ["get pods", "get proxy"],
  "GET /configz": ["get configz", "get proxy"],
  "GET /stats/summary": ["get stats"],
  "GET /metrics": ["get metrics"],
  "GET /metrics/cadvisor": ["get metrics"],
  "GET /metrics/probes": ["get metrics"],
  "GET /metrics/resource": ["get metrics"],
  "GET /metrics/slis": ["get metrics"],
  "GET /logs/": ["get log"],
  "GET /containerLogs/absent/p/main": ["get proxy"],
  "GET /debug/pprof/": ["get proxy"],
  "PUT /debug/flags/v": ["update proxy"],
  "POST /run/absent/p/main?cmd=true": ["create proxy"],
  "POST /exec/absent/p/main?command=true&output=1": ["create proxy"],
  "POST /attach/absent/p/main?output=1": ["create proxy"],
  "POST /portForward/absent/p": ["create proxy"],
  "POST /checkpoint/absent/p/main": ["create checkpoint"],
};

async function verdicts(caller: Caller): Promise<Record<string, number | "let in">> {
  const found: Record<string, number | "let in"> = {};
  for (const route of Object.keys(ROUTES)) {
    const [method, path = ""] = route.split(" ");
    const status = await statusAt(path, caller, { method });
    found[route] = status === 401 || status === 403 || status >= 500 ? status : "let in";
  }
  return found;
}

function forEachRoute<T>(expected: (rights: string[]) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(ROUTES).map(([route, rights]) => [route, expected(rights)]));
}

test("every route refuses no credentials, a false token and a certificate from another authority", async () => {
  for (const caller of [{}, { token: "not-a-token" }, certificateCaller("front-proxy-client")]) {
    expect(await verdicts(caller)).toEqual(forEachRoute(() => 401));
  }
});

test("each right on nodes opens its own routes and no others", async ({ ns }) => {
  for (const right of new Set(["get status", ...Object.values(ROUTES).flat()])) {
    const expected = forEachRoute((rights) => (rights.includes(right) ? "let in" : 403));
    expect([right, await verdicts(await accountThatMay(ns, right))]).toEqual([right, expected]);
  }
});

test("a path cannot be authorized as one route and served as another", async ({ ns }) => {
  const scraper = await accountThatMay(ns, "get metrics");
  for (const path of ["/metrics/../pods", "/metrics/%2e%2e/pods", "/metrics%2f..%2fpods", "/metrics//../pods"]) {
    expect(`${await statusAt(path, scraper)} ${path}`).toMatch(/^(301|400|403|404) /);
  }
});

test(
  "a WebSocket to a container needs the right to create",
  differs("running-a-command-needs-create"),
  async ({ ns }) => {
    await ns.start("p");
    const [reader, operator] = [await accountThatMay(ns, "get proxy"), await accountThatMay(ns, "create proxy")];
    for (const path of [
      `/exec/${ns.name}/p/main?command=true&output=1`,
      `/attach/${ns.name}/p/main?output=1`,
      `/portForward/${ns.name}/p?port=80`,
    ]) {
      expect([path, await statusAt(path, reader, { headers: WEBSOCKET })]).toEqual([path, 403]);
      expect([path, await statusAt(path, operator, { headers: WEBSOCKET })]).toEqual([path, 101]);
    }
  },
);

// What docs/security.md warns of. If this fails, the API server has changed and that page is out of date.
test("through the API server, `get nodes/proxy` reads everything and forwards ports, but runs nothing", async ({
  ns,
}) => {
  await ns.start("p");
  const reader = await accountThatMay(ns, "get proxy");
  const viaProxy = (path: string, options: CallOptions = {}): Promise<number> =>
    statusAt(`/api/v1/nodes/${facts.nodeName}/proxy${path}`, reader, { host: "127.0.0.1", port: 6443, ...options });
  const at = `${ns.name}/p/main`;

  for (const path of ["/pods", "/configz", "/logs/", "/metrics", `/containerLogs/${at}`]) {
    expect([path, await viaProxy(path)]).toEqual([path, 200]);
  }
  for (const path of [`/run/${at}?cmd=true`, `/checkpoint/${at}`]) {
    expect([path, await viaProxy(path, { method: "POST" })]).toEqual([path, 403]);
  }
  expect(await viaProxy("/debug/flags/v", { method: "PUT" })).toBe(403);

  // These are authorized. They fail only because the API server drops the query of an upgrade.
  for (const path of [`/exec/${at}?command=true&output=1`, `/attach/${at}?output=1`]) {
    expect([path, await viaProxy(path, { headers: WEBSOCKET })]).toEqual([path, 400]);
  }
  const headers = { connection: "Upgrade", upgrade: "SPDY/3.1", "x-stream-protocol-version": "portforward.k8s.io" };
  expect(await viaProxy(`/portForward/${ns.name}/p`, { headers })).toBe(101);
});
