import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { slowness } from "@kubelet-ts/dev/cluster";
import { expect, onTestFinished } from "vitest";
import { nodeBecomes, startBystanders } from "../../faults/bystanders.ts";
import { startChurn } from "../../faults/churn.ts";
import { startApiRelay } from "../../harness/api-relay.ts";
import {
  container,
  facts,
  hasRestarted,
  idle,
  isFinished,
  isHealthy,
  isReady,
  leaseRenewedMs,
  logOnDisk,
  nodeFolder,
  readIfPresent,
  run,
  test,
  until,
  type TestNamespace,
} from "../../harness/index.ts";

const LONG = { timeout: 900_000 * slowness };

/** Starts a pod that notes each start, and exits when the file `end` appears. */
async function startMortal(
  ns: TestNamespace,
  name: string,
  restartPolicy: string,
): Promise<{ end(): void; starts(): number }> {
  const path = nodeFolder();
  const script = "trap exit TERM; echo >>/v/starts; until rm /v/end 2>/dev/null; do sleep 1; done";
  const containers = [container(script, { volumeMounts: [{ name: "v", mountPath: "/v" }] })];
  await ns.start(name, { restartPolicy, containers, volumes: [{ name: "v", hostPath: { path } }] });
  return { end: () => writeFileSync(`${path}/end`, ""), starts: () => readIfPresent(`${path}/starts`).length };
}

/** A static pod must come and go with no help. */
async function expectStaticPodRuns(ns: TestNamespace): Promise<void> {
  const manifest = ns.writeManifest("lone.json", ns.manifest("lone", { containers: [container(`echo up; ${idle}`)] }));
  await until("the static pod's output", () => logOnDisk(ns, `lone-${facts.nodeName}`).includes("up"));
  rmSync(manifest);
}

test("the API server is away for five minutes", LONG, async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const [crasher, task] = await Promise.all([startMortal(ns, "crasher", "Always"), startMortal(ns, "task", "Never")]);
  const pid = node.kubelet.pid();
  await node.apiServer.stop();
  const outage = sleep(300_000);

  await sleep(120_000);
  for (const pod of [crasher, task]) pod.end();
  await until("the container to be restarted", () => crasher.starts() === 2);
  await expectStaticPodRuns(ns);
  await outage;
  await bystanders.expectServing();
  expect(await isHealthy()).toBe(true);

  await node.startApiServer();
  await bystanders.expectRecovery(async () => {
    await ns.wait("crasher", (pod) => hasRestarted()(pod) && isReady(pod));
    expect((await ns.wait("task", isFinished)).status?.phase).toBe("Succeeded");
  });
  expect([node.kubelet.pid(), crasher.starts(), task.starts()]).toEqual([pid, 2, 1]);
});

test("the API server is restarted three times", LONG, async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const [churn, pid] = [startChurn(ns), node.kubelet.pid()];
  for (let restart = 0; restart < 3; restart++) {
    await churn.progress(4);
    await node.apiServer.stop();
    await node.startApiServer();
  }
  await bystanders.expectRecovery(churn.finish);
  expect(node.kubelet.pid()).toBe(pid);
});

test("the API server throttles every request, and then every other", LONG, async ({ ns, node }) => {
  const relay = await startApiRelay({ tokenSeconds: 3600 });
  await node.restartKubelet(relay.kubeletOptions);
  const bystanders = await startBystanders(ns, node);
  const churn = startChurn(ns);
  await churn.progress(3);

  let refused = 0;
  relay.throttle(() => ++refused > 0);
  await sleep(30_000);
  console.log(`${refused} requests in 30 s of throttling`);
  // It has about a dozen watches and writers, and each is told to wait for a second.
  expect(refused).toBeGreaterThan(0);
  expect(refused).toBeLessThan(30 * 20);

  let asked = 0;
  relay.throttle(() => ++asked % 2 === 0);
  await churn.progress(6);
  relay.throttle(() => false);
  await bystanders.expectRecovery(churn.finish);
});

test("the agent's connections go silent, as when a load balancer forgets them", LONG, async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const churn = startChurn(ns);
  await churn.progress(3);
  const sockets = await run(["ss", "--tcp", "--numeric", "--no-header", "dst", `${facts.nodeIp}:6443`]);
  const ports = [...sockets.matchAll(/:(\d+)\s+\S+:6443/g)].map(([, port = ""]) => port);
  expect(ports).not.toEqual([]);
  for (const port of ports) {
    for (const end of ["--sport", "--dport"]) {
      const rule = ["INPUT", "--destination", facts.nodeIp, "--protocol", "tcp", end, port, "--jump", "DROP"];
      await run(["iptables", "--wait", "--insert", ...rule]);
      onTestFinished(() => run(["iptables", "--wait", "--delete", ...rule]).then(() => {}));
    }
  }
  // This fault never ends. The agent has to notice it, and connect again.
  await bystanders.expectRecovery(churn.finish);
});

test("only the agent is cut off, until the Node is Unknown", LONG, async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const [churn, pid] = [startChurn(ns), node.kubelet.pid()];
  await churn.progress(3);
  await node.cutOffApiServer();
  await nodeBecomes("Unknown");
  await ns.wait("keeper", (pod) => !isReady(pod));
  await bystanders.expectServing();

  await node.reconnectApiServer();
  await bystanders.expectRecovery(churn.finish);
  expect(Date.now() - (await leaseRenewedMs())).toBeLessThan(40_000);
  expect(node.kubelet.pid()).toBe(pid);
});

test("the agent starts while the API server is away", LONG, async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const crasher = await startMortal(ns, "crasher", "Always");
  await node.apiServer.stop();
  await node.restartKubelet();
  const pid = node.kubelet.pid();
  crasher.end();
  // Long enough for every round of clean-up to have come by, with pods on the node that no source has named.
  await Promise.all([sleep(75_000), expectStaticPodRuns(ns)]);
  await bystanders.expectServing();

  await node.startApiServer();
  await bystanders.expectRecovery(() => ns.wait("crasher", (pod) => hasRestarted()(pod) && isReady(pod)));
  expect([node.kubelet.pid(), crasher.starts()]).toEqual([pid, 2]);
});
