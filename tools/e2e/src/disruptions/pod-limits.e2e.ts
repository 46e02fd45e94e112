import { expect } from "vitest";
import { container, differs, idle, isFinished, prepareKubelet, test } from "../harness/index.ts";
import { limitsOf } from "../harness/inspect.ts";
import { serveHttp } from "../harness/probe-target.ts";

const limited = { containers: [container(idle, { resources: { requests: { cpu: "10m" }, limits: { cpu: "500m" } } })] };

test("maxPods, podPidsLimit and cpuCFSQuotaPeriod apply to pods", async ({ ns, node }) => {
  await node.emptied();
  const config = {
    maxPods: 1,
    podPidsLimit: 100,
    cpuCFSQuotaPeriod: "50ms",
    featureGates: { CustomCPUCFSQuotaPeriod: true },
  };
  await node.restartKubelet({ config });
  const pod = await ns.start("p", limited);
  const quota = { cpuQuotaMicros: 25_000, cpuPeriodMicros: 50_000 };
  expect(limitsOf(pod)).toMatchObject({ ...quota, pids: 100 });
  expect(limitsOf(pod, "main")).toMatchObject(quota);

  await ns.create("extra");
  expect((await ns.wait("extra", isFinished)).status).toMatchObject({
    reason: "OutOfpods",
    message: "Pod was rejected: Node didn't have enough resource: pods, requested: 1, used: 1, capacity: 1",
  });
});

test("with cpuCFSQuota off no CPU limit is enforced, and probes ignore the agent's proxy variables", async ({
  ns,
  node,
  onTestFinished,
}) => {
  const [target, proxy] = await Promise.all([serveHttp(), serveHttp()]);
  onTestFinished(target.close);
  onTestFinished(proxy.close);
  const url = `http://${proxy.host}:${proxy.port}`;
  await node.kubelet.stop();
  await node.kubelet.start([
    "env",
    `HTTP_PROXY=${url}`,
    `http_proxy=${url}`,
    ...prepareKubelet({ config: { cpuCFSQuota: false } }),
  ]);
  const readinessProbe = { httpGet: { host: target.host, port: target.port }, periodSeconds: 1, timeoutSeconds: 30 };
  const pod = await ns.start("p", { containers: limited.containers.map((each) => ({ ...each, readinessProbe })) });
  expect([limitsOf(pod).cpuQuotaMicros, limitsOf(pod, "main").cpuQuotaMicros]).toEqual([Infinity, Infinity]);
  expect([target.seen().length > 0, proxy.seen().length]).toEqual([true, 0]);
});

test(
  "with earlyProbes off a probe runs only once a period",
  differs("probes-are-tried-early"),
  async ({ ns, node, onTestFinished }) => {
    const target = await serveHttp((_, reply) => reply.writeHead(500).end());
    onTestFinished(target.close);
    await node.restartKubelet({ flags: ["--early-probes=false"] });
    const readinessProbe = {
      httpGet: { host: target.host, port: target.port },
      periodSeconds: 9999,
      timeoutSeconds: 30,
    };
    await ns.create("p", { containers: [container(idle, { readinessProbe })] });
    await ns.event("p", "Unhealthy");
    await ns.start("later");
    expect(target.seen()).toHaveLength(1);
  },
);
