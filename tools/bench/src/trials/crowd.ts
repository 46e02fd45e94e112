import { fileURLToPath } from "node:url";
import { currentCluster, daemon, prepareKubelet, until, type Argv } from "@kubelet-ts/dev/cluster";
import { agentCpuMs, footprint } from "../cluster/footprint.ts";
import type { Workload } from "../cluster/pods.ts";
import { numbered } from "../timing.ts";
import { nodeIsReady, warmUp, type Trial } from "./trial.ts";

/** Those of `bin/kubelet`. */
const V8_FLAGS = ["--optimize-for-size", "--heap-growing-percent=50", "--single-threaded"];

async function startObserved(argv: Argv): Promise<Workload> {
  const preload = `NODE_OPTIONS=--import=${import.meta.resolve("../cluster/loop-delay.js")}`;
  const kubelet = daemon("kubelet");
  await kubelet.start(["env", preload, ...argv]);
  await kubelet.waitFor("the Node to be Ready", nodeIsReady);
  return warmUp();
}

/** Starts the pods in equal batches. Gives the agent's CPU for a pod of each batch, and its event loop's delay. */
async function fill(
  workload: Workload,
  batches: number,
  size: number,
): Promise<{ costsMs: number[]; delayMs?: number }> {
  const kubelet = daemon("kubelet");
  const hasEventLoop = currentCluster().kubelet.kind === "ts";
  const costsMs: number[] = [];
  if (hasEventLoop) process.kill(kubelet.pid(), "SIGUSR2");
  for (const batch of numbered("batch", batches)) {
    const beforeMs = agentCpuMs();
    await workload.start(numbered(batch, size));
    costsMs.push((agentCpuMs() - beforeMs) / size);
  }
  if (!hasEventLoop) return { costsMs };
  process.kill(kubelet.pid(), "SIGUSR2");
  return {
    costsMs,
    delayMs: Number(await until("the delay", () => /event loop delay: (\S+)/.exec(kubelet.log())?.[1])),
  };
}

export const crowd: Trial = async (record) => {
  const workload = await startObserved(prepareKubelet({ config: { maxPods: 250 } }));
  const { costsMs, delayMs } = await fill(workload, 2, 125);
  record("firstHalfCost", costsMs.at(0) ?? NaN);
  record("secondHalfCost", costsMs.at(-1) ?? NaN);
  if (delayMs !== undefined) record("crowdedDelay", delayMs);
  const { millicores, pssMib } = await footprint();
  record("crowdedCpu", millicores);
  record("crowdedMemory", pssMib);
};

/** The fakes run in the agent's process, so their cost counts as the agent's. */
export const inMemory: Trial = async (record) => {
  const [, ...flags] = prepareKubelet({ config: { maxPods: 1100, authentication: {} } });
  const agent = fileURLToPath(import.meta.resolve("../in-memory-agent.ts"));
  const workload = await startObserved([
    process.execPath,
    ...V8_FLAGS,
    agent,
    ...flags.filter((flag) => !flag.startsWith("--node-ip")),
  ]);
  const { costsMs, delayMs = NaN } = await fill(workload, 10, 110);
  record("inMemoryFirstCost", costsMs.at(0) ?? NaN);
  record("inMemoryLastCost", costsMs.at(-1) ?? NaN);
  record("inMemoryDelay", delayMs);
};
