import type { HeapProfiler, Profiler as V8Profiler } from "node:inspector";
import { Session } from "node:inspector/promises";
import type { CallTree, Profiler } from "../profiles/profiler.ts";

const CPU_INTERVAL_MICROS = 2000;
const HEAP_INTERVAL_BYTES = 4096;

function cpuTrees({ nodes, samples = [], timeDeltas = [] }: V8Profiler.Profile): CallTree[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const nanos = new Map<number, number>();
  for (const [index, id] of samples.entries()) {
    // A longer gap is time in which the process was not scheduled.
    const micros = Math.min(Math.max(timeDeltas[index] ?? 0, 0), 2 * CPU_INTERVAL_MICROS);
    nanos.set(id, (nanos.get(id) ?? 0) + micros * 1000);
  }
  const below = (parent: V8Profiler.ProfileNode | undefined): CallTree[] =>
    (parent?.children ?? [])
      .flatMap((id) => byId.get(id) ?? [])
      .filter(({ callFrame }) => callFrame.functionName !== "(idle)")
      .map((node) => ({ frame: node.callFrame, amount: nanos.get(node.id) ?? 0, children: below(node) }));
  return below(nodes[0]);
}

function heapTree({ callFrame, selfSize, children }: HeapProfiler.SamplingHeapProfileNode): CallTree {
  return { frame: callFrame, amount: selfSize, children: children.map(heapTree) };
}

function totalOf(trees: readonly CallTree[]): number {
  return trees.reduce((sum, { amount, children }) => sum + amount + totalOf(children), 0);
}

async function sampleCpu(session: Session, during: () => Promise<void>): Promise<CallTree[]> {
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: CPU_INTERVAL_MICROS });
  await session.post("Profiler.start");
  await during();
  return cpuTrees((await session.post("Profiler.stop")).profile);
}

async function sampleHeap(session: Session, withFreed: boolean, during: () => Promise<void>): Promise<CallTree[]> {
  const settings = {
    samplingInterval: HEAP_INTERVAL_BYTES,
    includeObjectsCollectedByMajorGC: withFreed,
    includeObjectsCollectedByMinorGC: withFreed,
  };
  await session.post("HeapProfiler.enable");
  await session.post("HeapProfiler.startSampling", settings);
  await during();
  if (!withFreed) await session.post("HeapProfiler.collectGarbage");
  const { heapUsed } = process.memoryUsage();
  const trees = (await session.post("HeapProfiler.stopSampling")).profile.head.children.map(heapTree);
  if (withFreed) return trees;
  const frame = { functionName: "(allocated before sampling began)", url: "", lineNumber: -1 };
  return [...trees, { frame, amount: heapUsed - totalOf(trees), children: [] }];
}

/** It talks to V8 within the process, and opens no debugging port. */
export const systemProfiler: Profiler = {
  async sample(what, during) {
    const session = new Session();
    session.connect();
    try {
      return await (what === "cpu" ? sampleCpu(session, during) : sampleHeap(session, what === "allocs", during));
    } finally {
      // This also stops a profiler that is still running.
      session.disconnect();
    }
  },
};
