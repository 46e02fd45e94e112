import type { Files } from "@kubelet-ts/host";
import { formatWholeUnits, parseCpuList } from "@kubelet-ts/kube-model";
import { onlineCpus } from "../online-cpus.ts";

/** A hardware thread, and the groups that it belongs to. A core is named by its lowest thread. */
export interface Cpu {
  readonly id: number;
  readonly core: number;
  /** Its last-level cache. */
  readonly cache: number;
  readonly socket: number;
  readonly node: number;
}

export interface NumaNode {
  readonly id: number;
  /** With the huge pages. */
  readonly memoryBytes: number;
  /** In bytes, by resource name. */
  readonly hugePages: ReadonlyMap<string, number>;
  /** To each node, in the order of the machine's nodes. */
  readonly distances: readonly number[];
}

/** What is online, ascending by id. */
export interface Machine {
  readonly cpus: readonly Cpu[];
  readonly nodes: readonly NumaNode[];
}

const CPU_DIR = "/sys/devices/system/cpu";
const NODE_DIR = "/sys/devices/system/node";

export const hugePagesResource = (pageBytes: number): string =>
  `hugepages-${formatWholeUnits(BigInt(pageBytes), "binary")}`;

/** The numbers in the names of a folder's entries. */
async function numbered(files: Files, folder: string, pattern: RegExp): Promise<number[]> {
  const entries = (await files.stat(folder)) ? await files.list(folder) : [];
  return entries
    .flatMap(({ name }) => pattern.exec(name)?.[1] ?? [])
    .map(Number)
    .toSorted((a, b) => a - b);
}

async function readNode(files: Files, id: number, meminfoPath: string, folder: string): Promise<NumaNode> {
  const pageKibs = await numbered(files, `${folder}/hugepages`, /^hugepages-(\d+)kB$/);
  const [meminfo = "", distances = "", ...counts] = await files.readKernelFiles([
    meminfoPath,
    `${folder}/distance`,
    ...pageKibs.map((kib) => `${folder}/hugepages/hugepages-${kib}kB/nr_hugepages`),
  ]);
  return {
    id,
    memoryBytes: Number(/MemTotal:\s*(\d+) kB/.exec(meminfo)?.[1] ?? 0) * 1024,
    hugePages: new Map(
      pageKibs.map((kib, at) => [hugePagesResource(kib * 1024), kib * 1024 * Number(counts[at] ?? 0)]),
    ),
    distances: distances.match(/\d+/g)?.map(Number) ?? [],
  };
}

async function readCpu(files: Files, id: number, node: number): Promise<Cpu> {
  const [siblings = "", socket = "0", cache = socket] = await files.readKernelFiles(
    ["topology/thread_siblings_list", "topology/physical_package_id", "cache/index3/id"].map(
      (name) => `${CPU_DIR}/cpu${id}/${name}`,
    ),
  );
  return { id, core: parseCpuList(siblings)?.[0] ?? id, cache: Number(cache), socket: Number(socket), node };
}

export async function readMachine(files: Files): Promise<Machine> {
  const nodeIds = await numbered(files, NODE_DIR, /^node(\d+)$/);
  const online = await onlineCpus(files);
  const lists = await files.readKernelFiles(nodeIds.map((id) => `${NODE_DIR}/node${id}/cpulist`));
  const cpusOfNodes = lists.map((text = "") => parseCpuList(text));
  const nodeOf = (cpu: number): number => nodeIds[cpusOfNodes.findIndex((cpus) => cpus?.includes(cpu))] ?? 0;
  const cpus = await Promise.all(online.map((id) => readCpu(files, id, nodeOf(id))));
  // A kernel that is built without NUMA shows no node.
  const nodes =
    nodeIds.length === 0
      ? [readNode(files, 0, "/proc/meminfo", "/sys/kernel/mm")]
      : nodeIds.map((id) => readNode(files, id, `${NODE_DIR}/node${id}/meminfo`, `${NODE_DIR}/node${id}`));
  return { cpus, nodes: await Promise.all(nodes) };
}
