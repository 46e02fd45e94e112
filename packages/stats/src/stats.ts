import { abortable, createTasks, lazy, silentLogger, systemClock, type Service } from "@kubelet-ts/base";
import { systemHost } from "@kubelet-ts/host";
import { createLayout } from "@kubelet-ts/kube-model";
import { readActivity, type ActivitySample } from "./activity.ts";
import { createCadvisorMetrics } from "./cadvisor-metrics.ts";
import { openCgroupTree } from "./cgroup-tree.ts";
import { readMemory, readPods, type MemorySample, type NodeSample, type PodSample } from "./headroom.ts";
import { readPidUsage } from "./machine.ts";
import { createNodeStorage } from "./node-storage.ts";
import type { Context, StatsOptions } from "./options.ts";
import { createPodStorageMeter } from "./pod-storage.ts";
import { resourceMetricsText } from "./resource-metrics.ts";
import { createSampler, type Sample } from "./sampler.ts";
import { summaryText, type SummaryParts } from "./summary.ts";
import { volumeMetricsText } from "./volume-metrics.ts";

/** A response, which is written out only as fast as it is read. */
export type Body = AsyncIterable<Uint8Array>;

/** It does nothing until asked. Calls are answered while `run` lasts, and each rejects once its signal aborts. */
export interface Stats extends Service {
  /** The JSON of `/stats/summary`. */
  summary(options: { onlyCpuAndMemory?: boolean }, signal: AbortSignal): Promise<Body>;
  /** The text of `/metrics/resource`. */
  resourceMetrics(signal: AbortSignal): Promise<Body>;
  /** The text of `/metrics/cadvisor`. */
  cadvisorMetrics(signal: AbortSignal): Promise<Body>;
  /** The families of `/metrics` about claims and logs. */
  volumeMetrics(signal: AbortSignal): Promise<string>;
  /** Read now, from a few kernel files. It waits for no disk and no runtime, so it can be called many times a second. */
  sampleMemory(signal: AbortSignal): Promise<MemorySample>;
  /** Read now, whatever the number of pods. A filesystem that does not answer shows its last figures, with their time. */
  sampleNode(signal: AbortSignal): Promise<NodeSample>;
  /** Read now. Storage is there only with `maxStorageAgeMs`. Unless that is zero, a slow volume shows an older figure. */
  samplePods(options: { maxStorageAgeMs?: number }, signal: AbortSignal): Promise<PodSample[]>;
  /** Read now: the counters of the node, each pod and each container, for whoever draws their rates. */
  sampleActivity(signal: AbortSignal): Promise<ActivitySample>;
}

const CHUNK_LENGTH = 32 * 1024;

async function* bodyOf(pieces: Iterable<string>): Body {
  let pending = "";
  for (const piece of pieces) {
    pending += piece;
    if (pending.length < CHUNK_LENGTH) continue;
    yield Buffer.from(pending);
    pending = "";
  }
  yield Buffer.from(pending);
}

export function createStats(options: StatsOptions): Stats {
  const { nodeName, diskPeriodMs = 60_000, pressure = true, layout = createLayout() } = options;
  const { host = systemHost, clock = systemClock, logger = silentLogger } = options;
  const context: Context = { ...options, diskPeriodMs, pressure, layout, host, clock, logger, tasks: createTasks() };
  const sampler = lazy(async () => createSampler(context, await openCgroupTree(context)));
  const nodeStorage = createNodeStorage(context);
  const podStorage = createPodStorageMeter(context);
  const cadvisorText = createCadvisorMetrics(context, nodeStorage);

  const recent = async (): Promise<Sample> => (await sampler()).recent();
  const memoryNow = async (): Promise<MemorySample> => readMemory(context, (await sampler()).tree);

  async function restOfSummary(sample: Sample): Promise<SummaryParts["rest"]> {
    const [pids, interfaces] = await Promise.all([sample.pids(), sample.interfaces()]);
    const [pidUsage, filesystems] = await Promise.all([readPidUsage(host.files), nodeStorage.filesystems()]);
    const timedPids = pidUsage && { value: pidUsage, atMs: clock.nowMs() };
    const storage = await Promise.all(
      sample.pods.map(async (pod) => [pod, await podStorage.ofPod(pod, filesystems)] as const),
    );
    return { pids, interfaces, pidUsage: timedPids, filesystems, storage: new Map(storage) };
  }

  async function summary(onlyCpuAndMemory: boolean): Promise<Iterable<string>> {
    const sample = await recent();
    const [nanoCores, pressures, rest] = await Promise.all([
      sample.nanoCores(),
      sample.pressures(),
      onlyCpuAndMemory ? undefined : restOfSummary(sample),
    ]);
    return summaryText({ nodeName, sample, nanoCores, pressures, rest });
  }

  async function nodeNow(): Promise<NodeSample> {
    const filesystems = await nodeStorage.filesystems();
    return { ...filesystems, pids: await readPidUsage(host.files) };
  }

  async function podsNow(maxAgeMs: number | undefined, signal: AbortSignal): Promise<PodSample[]> {
    const filesystems = maxAgeMs === undefined ? undefined : await nodeStorage.filesystems();
    return readPods(await sampler(), (pod) => filesystems && podStorage.ofPod(pod, filesystems, maxAgeMs), signal);
  }

  async function volumeMetrics(): Promise<string> {
    return volumeMetricsText(podStorage, await (await sampler()).findPods());
  }

  return {
    run: context.tasks.run,
    summary: ({ onlyCpuAndMemory = false }, signal) => abortable(summary(onlyCpuAndMemory).then(bodyOf), signal),
    resourceMetrics: (signal) => abortable(recent().then(resourceMetricsText).then(bodyOf), signal),
    cadvisorMetrics: (signal) => abortable(recent().then(cadvisorText).then(bodyOf), signal),
    volumeMetrics: (signal) => abortable(volumeMetrics(), signal),
    sampleMemory: (signal) => abortable(memoryNow(), signal),
    sampleNode: (signal) => abortable(nodeNow(), signal),
    samplePods: ({ maxStorageAgeMs }, signal) => abortable(podsNow(maxStorageAgeMs, signal), signal),
    sampleActivity: (signal) =>
      abortable(
        sampler().then((ready) => readActivity(context, ready, signal)),
        signal,
      ),
  };
}
