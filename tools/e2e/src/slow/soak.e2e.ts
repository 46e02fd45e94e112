// `./dev soak` runs this, and says for how long.
import { setTimeout as sleep } from "node:timers/promises";
import { slowness, soakMinutes } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { startBystanders } from "../faults/bystanders.ts";
import { startChurn } from "../faults/churn.ts";
import { restartWithVitals, type Vitals } from "../faults/vitals.ts";
import {
  callKubelet,
  container,
  currentCluster,
  leaseRenewedMs,
  openKubelet,
  serve,
  statusOf,
  test,
  WEBSOCKET,
  type TestNamespace,
} from "../harness/index.ts";

const ROUNDS = 5;
const SOAK_MS = soakMinutes * 60_000;
const FLOOD_MS = 60_000;
const SCRAPES = ["/pods", "/stats/summary", "/metrics", "/metrics/cadvisor", "/metrics/probes"];

/** Does `work` again and again until the time is up, and gives how often. */
async function repeatFor(durationMs: number, work: (turn: number) => Promise<unknown>): Promise<number> {
  const endMs = performance.now() + durationMs;
  let turns = 0;
  while (performance.now() < endMs) await work(turns++);
  return turns;
}

async function scrape(turn: number): Promise<void> {
  expect((await callKubelet(SCRAPES[turn % SCRAPES.length] ?? "")).status).toBe(200);
}

/** Reads a pod's log, leaves a follower that hangs up, and runs a command. */
async function visit({ name: namespace }: TestNamespace, pod: string): Promise<void> {
  const target = `${namespace}/${pod}/main`;
  expect((await callKubelet(`/containerLogs/${target}`)).status).toBe(200);
  (await openKubelet(`/containerLogs/${target}?follow=true`)).destroy();
  const exec = await callKubelet(`/exec/${target}?command=hostname&output=1`, undefined, { headers: WEBSOCKET });
  expect(exec.body).toContain(pod);
}

test(
  "memory, descriptors and timers stay flat while pods come and go",
  // The vitals are those of a Node process.
  { skip: currentCluster().kubelet.kind === "go", timeout: SOAK_MS + 900_000 * slowness },
  async ({ ns, node }) => {
    const readVitals = await restartWithVitals(node);
    const bystanders = await startBystanders(ns, node);
    const rounds: (Vitals & { pods: number })[] = [];
    let pods = 0;
    for (let round = 1; round <= ROUNDS; round++) {
      const churn = startChurn(ns, { prefix: `r${round}-`, visit: (pod) => visit(ns, pod) });
      await repeatFor(SOAK_MS / ROUNDS, (turn) => scrape(turn).then(() => sleep(2000)));
      pods += await churn.finish();
      // Each reading is of a node that has only the bystanders, and has had the time to clear up.
      await sleep(15_000);
      rounds.push({ pods, ...(await readVitals()) });
      console.log(`Round ${round} of ${ROUNDS}: ${JSON.stringify(rounds.at(-1))}`);
    }

    // The first rounds load the subsystems and fill the caches.
    const [warm, last] = [rounds[1], rounds.at(-1)] as [Vitals, Vitals];
    expect.soft(last.heapMib).toBeLessThan(warm.heapMib + 3);
    expect.soft(last.residentMib).toBeLessThan(warm.residentMib * 1.15);
    expect.soft(last.descriptors).toBeLessThan(warm.descriptors + 5);
    expect.soft(last.timers).toBeLessThan(warm.timers + 10);
    await bystanders.expectRecovery();
  },
);

test("under a flood of logs and requests, no probe fails and no Lease is late", async ({ ns, node }) => {
  await node.emptied();
  const strict = { httpGet: { port: 80 }, periodSeconds: 1, timeoutSeconds: 1, failureThreshold: 1 };
  const startupProbe = { tcpSocket: { port: 80 }, periodSeconds: 1, failureThreshold: 60 };
  await ns.start("probed", { containers: [container(serve, { startupProbe, livenessProbe: strict })] });
  const shout = `trap exit TERM; while true; do yes ${"x".repeat(200)} | head -n 2500; sleep 0.1; done`;
  await ns.start("loud", { containers: [container(shout)] });

  let logBytes = 0;
  async function follow(): Promise<void> {
    const log = await openKubelet(`/containerLogs/${ns.name}/loud/main?follow=true&tailLines=1000`);
    log.on("data", (chunk: Buffer) => (logBytes += chunk.length)).on("error", () => {});
    await sleep(5000);
    log.destroy();
  }
  const renewals = new Set<number>();
  const watchLease = async (): Promise<unknown> => sleep(1000, renewals.add(await leaseRenewedMs()));
  const lanes = (count: number, work: (turn: number) => Promise<unknown>): Promise<number[]> =>
    Promise.all(Array.from({ length: count }, () => repeatFor(FLOOD_MS, work)));
  const [scrapes] = await Promise.all([lanes(16, scrape), lanes(8, follow), lanes(1, watchLease)]);

  // Followers outlast the Lease's watcher by some seconds, in which it may have been renewed.
  renewals.add(await leaseRenewedMs());
  const times = [...renewals, Date.now()];
  const longestGapMs = Math.max(...times.slice(1).map((atMs, index) => atMs - (times[index] ?? 0)));
  const requests = scrapes.reduce((sum, count) => sum + count);
  console.log(`${requests} requests and ${Math.round(logBytes / 2 ** 20)} MiB of logs; Lease gap ${longestGapMs} ms`);
  // It is due every ten seconds, plus jitter.
  expect(longestGapMs).toBeLessThan(13_000 * slowness);
  expect(ns.events("probed").filter(({ message }) => message?.startsWith("Liveness"))).toEqual([]);
  expect(statusOf(ns.get("probed"))?.restartCount).toBe(0);
  expect(logBytes).toBeGreaterThan(2 ** 20);
});
