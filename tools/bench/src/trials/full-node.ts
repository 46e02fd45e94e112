import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { daemon, prepareKubelet, until } from "@kubelet-ts/dev/cluster";
import { configMaps, pods, secrets } from "@kubelet-ts/kube-client";
import { api, stream } from "../cluster/api.ts";
import { agentCpuMs, footprint } from "../cluster/footprint.ts";
import { registerPlugins } from "../cluster/plugins.ts";
import { container, IDLE, isReady, namespace, type Workload } from "../cluster/pods.ts";
import { createScraper } from "../cluster/scrape.ts";
import { trafficOf } from "../cluster/traffic.ts";
import { FULL_NODE, numbered, timed } from "../timing.ts";
import { nodeIsReady, warmNode, warmUp, type Trial } from "./trial.ts";

const names = numbered("pod", FULL_NODE);

/** The pods are marked while the agent is down, as the node controller would, so that each one's sync shows. */
async function timeResync(workload: Workload): Promise<number> {
  const kubelet = daemon("kubelet");
  await kubelet.stop();
  const unready = { status: { conditions: [{ type: "Ready", status: "False" }] } };
  for (const name of names) await api.patch(pods, { name, namespace }, unready, { subresource: "status" });
  await workload.until(names, (pod) => !isReady(pod));
  return timed(() => kubelet.start().then(() => workload.until(names, isReady)));
}

export const burst: Trial = async (record) => {
  const workload = await warmNode();
  for (let round = 0; round < 2; round++) {
    const life = await trafficOf(async () => {
      const cpuBeforeMs = agentCpuMs();
      record("burst", await timed(() => workload.start(names)));
      record("burstCpu", agentCpuMs() - cpuBeforeMs);
      await sleep(5000);
      record("drain", await timed(() => workload.remove(names)));
      // Events are rate-limited, and the last ones are still on their way.
      await sleep(5000);
    });
    record("podRequests", life.requests / FULL_NODE);
    record("podBytes", life.kib / FULL_NODE);
  }
};

export const idle: Trial = async (record) => {
  const argv = prepareKubelet();
  const startNode = async (): Promise<void> => {
    await daemon("kubelet").start(argv);
    await until("the Node to be Ready", nodeIsReady, { intervalMs: 20 });
  };
  record("nodeReady", await timed(startNode));
  const workload = await warmUp();
  const empty = await footprint();
  record("emptyCpu", empty.millicores);
  record("emptyMemory", empty.pssMib);

  await workload.start(names);
  const full = await footprint();
  record("idleCpu", full.millicores);
  record("idleRuntimeCpu", full.runtimeMillicores);
  record("idleMemory", full.pssMib);

  const quiet = await trafficOf(() => sleep(120_000));
  record("idleRequests", quiet.requests / 2);
  record("idleBytes", quiet.kib / 2);
  record("connections", quiet.connections);

  const scraped = await footprint(createScraper(names, record));
  record("scrapedCpu", scraped.millicores);
  record("scrapedMemory", scraped.pssMib);
  record("resync", await timeResync(workload));
};

export const probed: Trial = async (record) => {
  const workload = await warmNode();
  const [witness] = names;
  const readinessProbe = { httpGet: { port: 80 }, periodSeconds: 1 };
  await workload.start(names, (name) => ({
    containers: [container(`httpd -f ${name === witness ? "-v" : ""} -h /www & ${IDLE}`, { readinessProbe })],
  }));
  const answers = async (): Promise<number> =>
    (await text(stream(`/api/v1/namespaces/${namespace}/pods/${witness}/log`))).split("\n").length;
  const [before, startMs] = [await answers(), performance.now()];
  const { millicores, pssMib } = await footprint();
  if ((await answers()) - before < (0.9 * (performance.now() - startMs)) / 1000) throw new Error("probes were skipped");
  record("probedCpu", millicores);
  record("probedMemory", pssMib);
};

export const typical: Trial = async (record) => {
  const workload = await warmNode();
  await registerPlugins();
  for (const name of names) {
    await api.create(configMaps, { metadata: { name, namespace }, data: { settings: "x".repeat(1024) } });
    await api.create(secrets, { metadata: { name, namespace }, stringData: { password: name } });
  }
  const volumeMounts = ["config", "secret"].map((name) => ({ name, mountPath: `/${name}` }));
  await workload.start(names, (name) => ({
    containers: [container(IDLE, { volumeMounts })],
    volumes: [
      { name: "config", configMap: { name } },
      { name: "secret", secret: { secretName: name } },
    ],
  }));
  const { millicores, pssMib } = await footprint(createScraper(names));
  record("typicalCpu", millicores);
  record("typicalMemory", pssMib);
};
