import { KubeletError, untilAborted } from "@kubelet-ts/base";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import type { HttpHandler, HttpRequest } from "@kubelet-ts/host";
import { createFakeNetwork } from "@kubelet-ts/host/testing";
import type { Probe } from "@kubelet-ts/kube-model";
import { makeContainer } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { check, type Exec } from "./checks.ts";
import { createProber } from "./prober.ts";

const host = "10.0.0.2";
const container = makeContainer("main", {
  ports: [{ name: "web", containerPort: 80 }],
  env: [
    { name: "A", value: "1" },
    { name: "B", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
  ],
});
const PASSED = { kind: "passed" };
const failed = (message: unknown) => ({ kind: "failed", message });

function setUp(exec?: Exec, execTimeoutFails?: boolean) {
  const clock = createVirtualClock();
  const network = createFakeNetwork({ clock });
  const life = new AbortController();
  const requests: HttpRequest[] = [];
  onTestFinished(() => life.abort());
  return {
    network,
    requests,
    signal: life.signal,
    async serve(port: number, handler: HttpHandler, isSecure = false) {
      const tls = isSecure
        ? await network.selfSignedCertificate({ commonName: "x", dnsNames: [], ips: [] })
        : undefined;
      await network.serve({ host, port, tls }, (request) => (requests.push(request), handler(request)), life.signal);
    },
    async run(probe: Probe) {
      const subject = { container, containerId: "id", podIp: host };
      const outcome = await clock.drive(check({ exec, execTimeoutFails, network, clock }, probe, subject, life.signal));
      expect([network.openConnections(), clock.pendingTimers()]).toEqual([0, 0]);
      return outcome;
    },
  };
}

const redirect = (location: string) => ({ status: 302, headers: { location }, body: "moved" });

test("an HTTP probe is judged by its status, on a new connection each time", async () => {
  const { serve, run, requests, network } = setUp();
  await serve(80, async ({ url }) => ({ status: Number(url.slice(1)) }));
  expect(await run({ httpGet: { port: "web", path: "/204" } })).toEqual(PASSED);
  expect(await run({ httpGet: { port: "80", path: "/400" } })).toEqual(
    failed("HTTP probe failed with statuscode: 400"),
  );
  expect(requests[0]?.headers["user-agent"]).toBe("kube-probe/1.34");
  expect(network.dialled).toHaveLength(2);
});

test("redirects are followed on the same host, also to HTTPS with any certificate", async () => {
  const { serve, run, requests } = setUp();
  await serve(80, async ({ url }) => redirect(url === "/a/b" ? "c?d" : `https://${host}/end`));
  await serve(443, async () => ({ status: 200 }), true);
  const httpHeaders = [{ name: "Host", value: "site" }];
  expect(await run({ httpGet: { port: 80, path: "/a/b", httpHeaders } })).toEqual(PASSED);
  expect(requests.map(({ url, headers }) => headers.host + url)).toEqual(["site/a/b", "site/a/c?d", `${host}:443/end`]);
});

test("a redirect to another host passes with a warning, and an endless one fails", async () => {
  const { serve, run, requests } = setUp();
  await serve(80, async ({ url }) => redirect(url === "/away" ? "http://other.test/" : "/"));
  expect(await run({ httpGet: { port: 80 } })).toEqual(failed(`Get "http://${host}:80/": stopped after 10 redirects`));
  expect(requests).toHaveLength(10);
  const warning = "Probe terminated redirects, Response body: moved";
  expect(await run({ httpGet: { port: 80, path: "/away" } })).toEqual({ ...PASSED, warning });
});

test("a refusal and a timeout fail in Go's words", async () => {
  const { serve, run, network } = setUp();
  const refused = `dial tcp ${host}:80: connect: connection refused`;
  expect(await run({ tcpSocket: { port: "web" } })).toEqual(failed(refused));
  expect(await run({ httpGet: { port: 80 } })).toEqual(failed(`Get "http://${host}:80/": ${refused}`));
  await serve(80, ({ signal }) => untilAborted(signal).then(() => ({ status: 200 })));
  expect(await run({ tcpSocket: { port: 80 } })).toEqual(PASSED);
  expect(await run({ httpGet: { port: 80 } })).toEqual(failed(expect.stringContaining("while awaiting headers")));
  network.silentHosts.add(host);
  expect(await run({ tcpSocket: { port: 80 } })).toEqual(failed(`dial tcp ${host}:80: i/o timeout`));
});

test("a port that is not there, or the node's own shortage, says nothing about the container", async () => {
  const { run, network } = setUp();
  const message = 'container main has no port named "db"';
  expect(await run({ httpGet: { port: "db" } })).toMatchObject({ kind: "errored", message });
  network.dial = () => Promise.reject(new KubeletError("EMFILE", "too many open files"));
  expect(await run({ httpGet: { port: 80 } })).toMatchObject({ kind: "errored" });
  expect(await run({ tcpSocket: { port: 80 } })).toMatchObject({ kind: "errored" });
});

test("a command has its variables expanded, and fails with its output or its timeout", async () => {
  const exec = vi.fn<Exec>().mockResolvedValue({ exitCode: 1, output: "x".repeat(20_000) });
  const { run, signal } = setUp(exec);
  const probe = { exec: { command: ["echo", "$(A)$(B)$(C)$$(A)"] }, timeoutSeconds: 2 };
  expect(await run(probe)).toEqual(failed("x".repeat(10_240)));
  expect(exec).toHaveBeenCalledExactlyOnceWith("id", ["echo", "1$(C)$(A)"], 2000, signal);
  exec.mockRejectedValue(new KubeletError("DEADLINE_EXCEEDED", "late"));
  expect(await run(probe)).toEqual(failed('command timed out: "echo 1$(C)$(A)" timed out after 2s'));
});

test("a command's timeout can be made to count neither way", async () => {
  const exec = vi.fn<Exec>().mockRejectedValue(new KubeletError("DEADLINE_EXCEEDED", "late"));
  expect(await setUp(exec, false).run({ exec: { command: ["a"] } })).toMatchObject({
    kind: "errored",
    state: "unknown",
  });
});

test("an error of the runtime is tried three times", async () => {
  const exec = vi.fn<Exec>().mockRejectedValue(new Error("runtime is down"));
  expect(await setUp(exec).run({ exec: { command: ["true"] } })).toMatchObject({ kind: "errored" });
  expect(exec).toHaveBeenCalledTimes(3);
});

test("a gRPC probe passes only on SERVING", async () => {
  const { run, network } = setUp();
  const ask = (service?: string) => run({ grpc: { port: 90, service } });
  expect(await ask()).toEqual(failed(expect.stringContaining(`failed to connect service "${host}:90" within 1s`)));
  const statuses: Record<string, string> = { "": "SERVING", db: "NOT_SERVING" };
  network.serveGrpcHealth({ host, port: 90 }, async (name) =>
    name === "hung" ? new Promise(() => {}) : statuses[name],
  );
  expect(await ask()).toEqual(PASSED);
  expect(await ask("db")).toEqual(failed('service unhealthy (responded with "NOT_SERVING")'));
  expect(await ask("hung")).toEqual(failed("timeout: health rpc did not complete within 1s"));
  expect(await ask("x")).toEqual(failed(expect.stringContaining("code = NotFound desc = unknown service")));
});

test("a hook takes any status, and leaves its credentials behind when it falls back to HTTP", async () => {
  const { serve, network, requests, signal } = setUp();
  const { httpGet } = createProber({ network });
  const action = { port: "web", scheme: "HTTPS", httpHeaders: [{ name: "authorization", value: "secret" }] } as const;
  const call = () => httpGet({ ...action, httpHeaders: [...action.httpHeaders] }, container, host, signal);
  await expect(call()).rejects.toThrow("connection refused");
  await serve(80, async () => ({ status: 500 }));
  expect(await call()).toMatchObject({ status: 500, fellBackToHttp: true });
  expect(requests[0]?.headers["user-agent"]).toBe("kube-lifecycle/1.34");
  expect(requests[0]?.headers.authorization).toBeUndefined();
});
