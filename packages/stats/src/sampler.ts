import { lazy } from "@kubelet-ts/base";
import { PIDS, PRESSURES, usageReading, type CgroupTree } from "./cgroup-tree.ts";
import { createRateMeter, type Counters } from "./cpu-rates.ts";
import { readMachineMemory, type MachineMemory } from "./machine.ts";
import type { Context } from "./options.ts";
import { readDescriptors, readInterfaces, type Descriptors, type Pids } from "./processes.ts";
import type { Details, InterfaceUsage, Pressures, Timed, Usage } from "./readings.ts";
import { askRuntime, askRuntimeMetrics, type RuntimeMetric, type RuntimeReport } from "./runtime-stats.ts";
import { shared } from "./sharing.ts";
import { createSubjectFinder, type NodeSubjects, type PodSubject, type Subject } from "./subjects.ts";

/** Long enough for one scraper's requests to share a sample, and shorter than any scraper's period. */
const SAMPLE_KEPT_MS = 5000;

export type BySubject<Value> = ReadonlyMap<Subject, Timed<Value>>;

export interface PodsUsage {
  readonly pods: readonly PodSubject[];
  readonly usage: BySubject<Usage>;
  /** For the pods that the runtime was asked about. */
  readonly reports: ReadonlyMap<PodSubject, RuntimeReport>;
}

/** CPU and memory are read at once. Each of the rest is read when the first caller needs it, and then shared too. */
export interface Sample extends NodeSubjects, PodsUsage {
  readonly machineMemory: MachineMemory;
  nanoCores(): Promise<ReadonlyMap<Subject, number>>;
  pressures(): Promise<BySubject<Pressures>>;
  pids(): Promise<Pids>;
  /** Of the node and of pods. */
  interfaces(): Promise<BySubject<readonly InterfaceUsage[]>>;
  details(): Promise<BySubject<Details>>;
  descriptors(): Promise<ReadonlyMap<Subject, Descriptors>>;
  runtimeMetrics(): Promise<ReadonlyMap<string, readonly RuntimeMetric[]>>;
}

export interface Sampler {
  readonly tree: CgroupTree;
  /** May be a few seconds old. */
  recent(): Promise<Sample>;
  /** Only pods and their containers, read now. */
  readPods(signal: AbortSignal): Promise<PodsUsage>;
  findPods(): Promise<PodSubject[]>;
}

function countersOf(usage: BySubject<Usage>): Counters {
  const counters = new Map<Subject, Timed<bigint>>();
  for (const [subject, { value, atMs }] of usage) {
    if (value.cpuNs !== undefined) counters.set(subject, { value: value.cpuNs, atMs });
  }
  return counters;
}

/** The node's limit is the machine's memory, and its swap is all of the machine's. */
function asNodeUsage({ value: { cpuNs, memory }, atMs }: Timed<Usage>, machine: MachineMemory): Timed<Usage> {
  const { totalBytes, swapUsedBytes: swapBytes, swapTotalBytes: swapLimitBytes } = machine;
  return { atMs, value: { cpuNs, memory: memory && { ...memory, limitBytes: totalBytes, swapBytes, swapLimitBytes } } };
}

export function createSampler(context: Context, tree: CgroupTree): Sampler {
  const { files } = context.host;
  const finder = createSubjectFinder(context, tree);
  const meter = createRateMeter(context.clock);
  const reading = usageReading(tree.version);

  async function readUsage(
    pods: readonly PodSubject[],
    others: readonly Subject[],
    signal: AbortSignal,
  ): Promise<PodsUsage & { usage: Map<Subject, Timed<Usage>>; readable: Subject[] }> {
    const usage = await tree.read(reading, [...others, ...pods.flatMap((pod) => [pod, ...pod.containers])]);
    // gVisor leaves a cgroup for each container in which nothing ever runs.
    const tellsNothing = (subject: Subject): boolean => !usage.get(subject)?.value.cpuNs;
    const opaque = pods.filter(({ containers }) => containers.some(tellsNothing));
    for (const subject of opaque.flatMap((pod) => [pod, ...pod.containers]).filter(tellsNothing)) usage.delete(subject);
    const readable = [...usage.keys()];
    const reports = new Map(
      await Promise.all(opaque.map(async (pod) => [pod, await askRuntime(context, pod, signal)] as const)),
    );
    for (const report of reports.values()) fillGaps(usage, report.usage);
    return { pods, usage, reports, readable };
  }

  async function take(signal: AbortSignal): Promise<Sample> {
    const [{ node, system }, pods] = await Promise.all([finder.ofNode(), finder.ofPods()]);
    const machineMemory = await readMachineMemory(files);
    const sandboxes = pods.map(({ sandbox }) => sandbox);
    const { usage, reports, readable } = await readUsage(pods, [node, ...system, ...sandboxes], signal);
    for (const subject of [node, ...system]) {
      const own = subject.cgroup === "/" && usage.get(subject);
      if (own) usage.set(subject, asNodeUsage(own, machineMemory));
    }

    async function readCountersAgain(subjects: Subject[]): Promise<Counters> {
      const fromKernel = new Set(readable);
      const direct = subjects.filter((subject) => fromKernel.has(subject));
      const counters = await tree.read(tree.version.cpuNs, direct);
      const opaque = [...reports].filter(([, report]) => subjects.some((subject) => report.usage.has(subject)));
      const again = await Promise.all(opaque.map(([pod]) => askRuntime(context, pod, signal)));
      for (const report of again) fillGaps(counters, countersOf(report.usage));
      return counters;
    }

    const pids = lazy(() => tree.read(PIDS, readable));
    return {
      node,
      system,
      pods,
      usage,
      reports,
      machineMemory,
      pids,
      nanoCores: lazy(meter(countersOf(usage), readCountersAgain, signal)),
      details: lazy(() => tree.read(tree.version.details, readable)),
      descriptors: lazy(async () => readDescriptors(files, await pids())),
      runtimeMetrics: lazy(async () => (reports.size > 0 ? askRuntimeMetrics(context, signal) : new Map())),
      pressures: lazy(async () => {
        if (!context.pressure) return new Map();
        const pressures = await tree.read(PRESSURES, readable);
        for (const report of reports.values()) fillGaps(pressures, report.pressures);
        return pressures;
      }),
      interfaces: lazy(async () => {
        const interfaces = await readInterfaces(context, node, pods, await pids());
        for (const [pod, report] of reports) if (report.interfaces) interfaces.set(pod, report.interfaces);
        return interfaces;
      }),
    };
  }

  return {
    tree,
    recent: shared(context, SAMPLE_KEPT_MS, take),
    readPods: async (signal) => readUsage(await finder.ofPods(), [], signal),
    findPods: finder.ofPods,
  };
}

function fillGaps<Key, Value>(target: Map<Key, Value>, source: ReadonlyMap<Key, Value>): void {
  for (const [key, value] of source) if (!target.has(key)) target.set(key, value);
}
