import type { Pod } from "@kubelet-ts/kube-model";
import { PIDS, type CgroupTree } from "./cgroup-tree.ts";
import { readMachineMemory, type PidUsage } from "./machine.ts";
import type { NodeFilesystems } from "./node-storage.ts";
import type { Context } from "./options.ts";
import type { PodStorage } from "./pod-storage.ts";
import type { MemoryUsage } from "./readings.ts";
import type { Sampler } from "./sampler.ts";
import type { PodSubject } from "./subjects.ts";
import { processCount } from "./summary.ts";

// The figures by which a node is kept alive. They are read afresh for each caller, and only what was asked for is read.

export interface MemoryHeadroom {
  readonly capacityBytes: number;
  readonly workingSetBytes: number;
  readonly availableBytes: number;
}

export interface MemorySample {
  readonly atMs: number;
  readonly node?: MemoryHeadroom;
  /** Of the cgroup of all pods, against its limit. */
  readonly pods?: MemoryHeadroom;
}

export interface NodeSample extends NodeFilesystems {
  readonly pids?: PidUsage;
}

export interface PodSample {
  readonly pod: Pod;
  readonly workingSetBytes?: number;
  readonly processes?: number;
  readonly storage?: PodStorage;
}

function headroomOf(memory: MemoryUsage | undefined, capacityBytes: number): MemoryHeadroom | undefined {
  if (!memory) return undefined;
  const { workingSetBytes } = memory;
  return { capacityBytes, workingSetBytes, availableBytes: Math.max(0, capacityBytes - workingSetBytes) };
}

export async function readMemory({ host, podsCgroup, clock }: Context, tree: CgroupTree): Promise<MemorySample> {
  const { totalBytes } = await readMachineMemory(host.files);
  const levels = [{ cgroup: "/" }, { cgroup: podsCgroup?.() }];
  const read = await tree.read(tree.version.memory, levels);
  const [node, pods] = levels.map((level) => read.get(level)?.value);
  return {
    atMs: clock.nowMs(),
    node: headroomOf(node, totalBytes),
    pods: headroomOf(pods, Math.min(totalBytes, pods?.limitBytes ?? Infinity)),
  };
}

export async function readPods(
  sampler: Sampler,
  storageOf: (pod: PodSubject) => Promise<PodStorage> | undefined,
  signal: AbortSignal,
): Promise<PodSample[]> {
  const read = await sampler.readPods(signal);
  const containers = read.pods.flatMap((pod) => pod.containers);
  const pids = await sampler.tree.read(PIDS, containers);
  return Promise.all(
    read.pods.map(async (subject) => {
      const workingSetBytes = read.usage.get(subject)?.value.memory?.workingSetBytes;
      const processes = processCount(subject, pids, read);
      return { pod: subject.pod, workingSetBytes, processes, storage: await storageOf(subject) };
    }),
  );
}
