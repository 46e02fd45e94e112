import { formatTime } from "@kubelet-ts/base";
import type { PidUsage } from "./machine.ts";
import type { NodeFilesystems, StorageUsage } from "./node-storage.ts";
import type { PodStorage, VolumeUsage } from "./pod-storage.ts";
import type { Pids } from "./processes.ts";
import type { InterfaceUsage, MemoryUsage, Pressures, Timed } from "./readings.ts";
import type { BySubject, Sample } from "./sampler.ts";
import type { PodSubject, Subject } from "./subjects.ts";

// The objects here are those of `stats/v1alpha1`. `JSON.stringify` leaves out the fields that are undefined.

export interface SummaryParts {
  readonly nodeName: string;
  readonly sample: Sample;
  readonly nanoCores: ReadonlyMap<Subject, number>;
  readonly pressures: BySubject<Pressures>;
  /** Absent when only CPU and memory are wanted. */
  readonly rest?: {
    readonly pids: Pids;
    readonly interfaces: BySubject<readonly InterfaceUsage[]>;
    readonly pidUsage?: Timed<PidUsage>;
    readonly filesystems: NodeFilesystems;
    readonly storage: ReadonlyMap<PodSubject, PodStorage>;
  };
}

const DEFAULT_INTERFACE = "eth0";

function leftOf(limit: number | undefined, used: number): number | undefined {
  return limit === undefined ? undefined : Math.max(0, limit - used);
}

/** A container without a limit can have what the machine has. */
export function containerSwapLimit({ swapLimitBytes = Infinity }: MemoryUsage, { machineMemory }: Sample): number {
  return Math.min(swapLimitBytes, machineMemory.swapTotalBytes);
}

function usageFields({ sample, nanoCores, pressures, rest }: SummaryParts, subject: Subject): object {
  const usage = sample.usage.get(subject);
  if (!usage) return {};
  const time = formatTime(usage.atMs);
  const { cpuNs, memory } = usage.value;
  const pressure = pressures.get(subject)?.value;
  const swapLimitBytes = memory && subject.id ? containerSwapLimit(memory, sample) : memory?.swapLimitBytes;
  return {
    cpu: { time, usageNanoCores: nanoCores.get(subject), usageCoreNanoSeconds: cpuNs?.toString(), psi: pressure?.cpu },
    memory: memory && {
      time,
      availableBytes: leftOf(memory.limitBytes, memory.workingSetBytes),
      usageBytes: memory.usageBytes,
      workingSetBytes: memory.workingSetBytes,
      rssBytes: memory.rssBytes,
      pageFaults: memory.pageFaults,
      majorPageFaults: memory.majorPageFaults,
      psi: pressure?.memory,
    },
    io: rest && pressure?.io && { time, psi: pressure.io },
    swap: memory && {
      time,
      swapAvailableBytes: leftOf(swapLimitBytes, memory.swapBytes ?? 0),
      swapUsageBytes: memory.swapBytes,
    },
  };
}

function storageFields(usage: StorageUsage | undefined): object | undefined {
  if (!usage) return undefined;
  const { atMs, availableBytes, capacityBytes, usedBytes, inodesFree, inodes, inodesUsed } = usage;
  return { time: formatTime(atMs), availableBytes, capacityBytes, usedBytes, inodesFree, inodes, inodesUsed };
}

function volumeFields(volume: VolumeUsage, namespace: string): object {
  const { name, claimName } = volume;
  return { ...storageFields(volume), name, pvcRef: claimName && { name: claimName, namespace } };
}

function networkFields(network: Timed<readonly InterfaceUsage[]> | undefined): object | undefined {
  if (!network) return undefined;
  const interfaces = network.value.map(({ name, rxBytes, rxErrors, txBytes, txErrors }) => {
    return { name, rxBytes, rxErrors, txBytes, txErrors };
  });
  const main = interfaces.find(({ name }) => name === DEFAULT_INTERFACE) ?? { name: "" };
  return { time: formatTime(network.atMs), ...main, interfaces };
}

function containerFields(parts: SummaryParts, subject: Subject): object {
  return { name: subject.name, startTime: formatTime(subject.startedAtMs), ...usageFields(parts, subject) };
}

function nodeFields(parts: SummaryParts): object {
  const { nodeName, sample, rest } = parts;
  const { node, system } = sample;
  const { nodeFs, imageFs, containerFs } = rest?.filesystems ?? {};
  const pids = rest?.pidUsage;
  return {
    nodeName,
    systemContainers: system.filter(({ name }) => name).map((subject) => containerFields(parts, subject)),
    startTime: formatTime(node.startedAtMs),
    ...usageFields(parts, node),
    network: networkFields(rest?.interfaces.get(node)),
    fs: storageFields(nodeFs),
    runtime: rest && { imageFs: storageFields(imageFs), containerFs: storageFields(containerFs) },
    rlimit: pids && { time: formatTime(pids.atMs), maxpid: pids.value.capacity, curproc: pids.value.used },
  };
}

/** Those of the pod's containers. The sandbox's own process does not count. */
export function processCount(pod: PodSubject, pids: Pids, { reports }: Pick<Sample, "reports">): number | undefined {
  const report = reports.get(pod);
  return report ? report.processes : pod.containers.reduce((sum, each) => sum + (pids.get(each)?.value.length ?? 0), 0);
}

function podFields(parts: SummaryParts, subject: PodSubject): object {
  const { sample, rest } = parts;
  const { name, namespace, uid } = subject.pod.metadata;
  const storage = rest?.storage.get(subject);
  return {
    podRef: { name, namespace, uid },
    startTime: formatTime(subject.startedAtMs),
    containers: subject.containers.map((container) => ({
      ...containerFields(parts, container),
      rootfs: storageFields(storage?.containers.get(container.name)?.rootfs),
      logs: storageFields(storage?.containers.get(container.name)?.logs),
    })),
    ...usageFields(parts, subject),
    network: networkFields(rest?.interfaces.get(subject)),
    volume: storage?.volumes.length ? storage.volumes.map((volume) => volumeFields(volume, namespace)) : undefined,
    "ephemeral-storage": storageFields(storage?.ephemeral),
    process_stats: rest && { process_count: processCount(subject, rest.pids, sample) },
  };
}

/** JSON has numbers of any size, but JavaScript writes none past 2^53 exactly. Users' quotes are escaped, so never match. */
function toJson(fields: object): string {
  return JSON.stringify(fields).replace(/([{,]"usageCoreNanoSeconds":)"(\d+)"/g, "$1$2");
}

export function* summaryText(parts: SummaryParts): Generator<string> {
  yield `{"node":${toJson(nodeFields(parts))},"pods":[`;
  for (const [index, pod] of parts.sample.pods.entries()) yield (index > 0 ? "," : "") + toJson(podFields(parts, pod));
  yield "]}\n";
}
