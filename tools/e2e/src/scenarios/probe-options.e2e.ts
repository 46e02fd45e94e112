import type { V1Container, V1HTTPGetAction, V1Pod, V1PodSpec, V1Probe } from "@kubernetes/client-node";
import { expect } from "vitest";
import { container, differs, hasRestarted, idle, isReady, statusOf, test, until } from "../harness/index.ts";
import { createJournal, note } from "../harness/inspect.ts";
import { serveGrpcHealth, serveHttp, type Target } from "../harness/probe-target.ts";

const often = { periodSeconds: 1, timeoutSeconds: 30 };
const get = ({ host, port }: Target, path = "/"): V1HTTPGetAction => ({ host, port, path });
const startMsOf = (pod: V1Pod): number => new Date(statusOf(pod)?.state?.running?.startedAt ?? NaN).getTime();
const readyBy = (readinessProbe: V1Probe): Partial<V1PodSpec> => ({
  containers: [container(idle, { readinessProbe })],
});

test("a gRPC probe asks about its service, and follows the answer both ways", async ({ ns, onTestFinished }) => {
  let serving = true;
  const target = await serveGrpcHealth((service) => serving && service === "shop");
  onTestFinished(target.close);
  await ns.start("p", { hostNetwork: true, ...readyBy({ grpc: { port: target.port, service: "shop" }, ...often }) });
  expect(target.seen()[0]?.headers["user-agent"]).toMatch(/^kube-probe\/1\.34 /);
  serving = false;
  await ns.wait("p", (pod) => !isReady(pod));
  await ns.event("p", "Unhealthy", /^Readiness probe failed: service unhealthy \(responded with "NOT_SERVING"\)$/);
});

test("an HTTPS probe on a named port sends its headers and Go's, each time on a new connection", async ({
  ns,
  onTestFinished,
}) => {
  const target = await serveHttp(undefined, { tls: true });
  onTestFinished(target.close);
  const httpHeaders = [
    { name: "Host", value: "shop.example" },
    { name: "X-Twice", value: "a" },
    { name: "X-Twice", value: "b" },
  ];
  const readinessProbe = {
    httpGet: { host: target.host, port: "web", scheme: "HTTPS", path: "/ready?deep=1", httpHeaders },
    ...often,
  };
  const livenessProbe = { tcpSocket: { host: target.host, port: "web" }, ...often, failureThreshold: 1 };
  const ports = [{ name: "web", containerPort: target.port }];
  await ns.start("p", { containers: [container(idle, { ports, readinessProbe, livenessProbe })] });
  await until("three probes", () => target.seen("/ready?deep=1").length >= 3);
  const seen = target.seen();
  expect({ ...seen[0]?.headers }).toEqual({
    host: "shop.example",
    "x-twice": "a, b",
    "user-agent": "kube-probe/1.34",
    accept: "*/*",
    connection: "close",
  });
  expect(new Set(seen.map(({ connection }) => connection)).size).toBe(seen.length);
  expect(statusOf(ns.get("p"))?.restartCount).toBe(0);
});

test("an HTTP probe follows a redirect on its own host, and passes with a warning on one to another", async ({
  ns,
  onTestFinished,
}) => {
  const locations: Record<string, string> = { "/near": "/broken", "/far": "http://localhost:1/" };
  const target = await serveHttp(({ url = "" }, reply) => {
    const location = locations[url];
    (location ? reply.writeHead(302, { location }) : reply.writeHead(503)).end("moved");
  });
  onTestFinished(target.close);
  const probed = (name: string): V1Container =>
    container(idle, { name, readinessProbe: { httpGet: get(target, `/${name}`), ...often } });
  await ns.create("p", { containers: [probed("near"), probed("far")] });
  await ns.event("p", "Unhealthy", /^Readiness probe failed: HTTP probe failed with statuscode: 503$/);
  await ns.event("p", "ProbeWarning", /^Readiness probe warning: Probe terminated redirects, Response body: moved$/);
  expect(statusOf(await ns.wait("p", (pod) => statusOf(pod, "far")?.ready), "near")?.ready).toBe(false);
});

test("only an unbroken run as long as the threshold changes readiness", async ({ ns, onTestFinished }) => {
  let cycle = [200, 200, 500];
  let turn = 0;
  const target = await serveHttp((_, reply) => reply.writeHead(cycle[turn++ % cycle.length] ?? 500).end());
  onTestFinished(target.close);
  const answer = (statuses: number[]): Promise<unknown> => {
    [cycle, turn] = [statuses, 0];
    return until("six probes", () => turn >= 6);
  };
  await ns.create("p", readyBy({ httpGet: get(target), ...often, successThreshold: 3, failureThreshold: 3 }));
  await until("six probes", () => turn >= 6);
  expect(ns.history("p").filter(isReady)).toEqual([]);

  await Promise.all([answer([200]), ns.wait("p")]);
  const seen = ns.history("p").length;
  await answer([500, 500, 200]);
  expect(ns.history("p").slice(seen).map(isReady)).not.toContain(false);
  await Promise.all([answer([500]), ns.wait("p", (pod) => !isReady(pod))]);
});

test("no probe runs before initialDelaySeconds", async ({ ns, onTestFinished }) => {
  const target = await serveHttp();
  onTestFinished(target.close);
  const pod = await ns.start("p", readyBy({ httpGet: get(target), ...often, initialDelaySeconds: 6 }));
  expect((target.seen()[0]?.atMs ?? 0) - startMsOf(pod)).toBeGreaterThanOrEqual(6000);
});

test("a failed probe stops its container within the probe's own grace period, after its preStop hook", async ({
  ns,
}) => {
  const journal = createJournal();
  const exec = { command: ["sh", "-c", "! grep -q start /v/journal || grep -q preStop /v/journal"] };
  const livenessProbe = { exec, ...often, failureThreshold: 1, terminationGracePeriodSeconds: 8 };
  const lifecycle = { preStop: { exec: { command: ["sh", "-c", note("preStop")] } } };
  await ns.create("p", {
    terminationGracePeriodSeconds: 9999,
    volumes: journal.volumes,
    containers: [journal.service("main", { livenessProbe, lifecycle }, "sleep 9999")],
  });
  expect(statusOf(await ns.wait("p", hasRestarted()))?.lastState?.terminated?.exitCode).toBe(137);
  expect(journal.lines().slice(0, 3)).toEqual(["start main", "preStop", "stopping main"]);
});

test(
  "early tries make a pod Ready long before its probes' period, and their failures do not count",
  differs("probes-are-tried-early"),
  async ({ ns, onTestFinished }) => {
    const target: Target = await serveHttp(({ url }, reply) =>
      reply.writeHead(target.seen(url).length > 5 ? 200 : 500).end(),
    );
    onTestFinished(target.close);
    const rarely = { periodSeconds: 9999, timeoutSeconds: 30, failureThreshold: 1 };
    const startupProbe = { httpGet: get(target, "/startup"), ...rarely };
    const readinessProbe = { httpGet: get(target, "/ready"), ...rarely };
    const pod = await ns.start("p", { containers: [container(idle, { startupProbe, readinessProbe })] });
    expect(statusOf(pod)?.restartCount).toBe(0);
    expect([target.seen("/startup").length, target.seen("/ready").length]).toEqual([6, 6]);
    expect(ns.events("p").filter(({ message }) => message?.startsWith("Startup probe"))).toEqual([]);
  },
);

test("early tries of an exec probe come at most once a second", differs("probes-are-tried-early"), async ({ ns }) => {
  const journal = createJournal();
  const exec = { command: ["sh", "-c", `${note("try")}; test $(wc -l </v/journal) -ge 5`] };
  const startupProbe = { exec, periodSeconds: 9999, timeoutSeconds: 30, failureThreshold: 1 };
  await ns.create("p", { volumes: journal.volumes, containers: [journal.container("main", idle, { startupProbe })] });
  const pod = await ns.wait("p");
  expect(Date.now() - startMsOf(pod)).toBeGreaterThanOrEqual(4000);
  expect(journal.lines()).toHaveLength(5);
});
