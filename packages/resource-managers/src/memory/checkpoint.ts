import { isDeepStrictEqual } from "node:util";
import { checksum, map, pointer, slice, struct, typed, type GoText } from "../checkpoint/go-dump.ts";
import { verify } from "../checkpoint/verify.ts";
import { allOf, fromEntries, toEntries, type Entries, type Shares } from "../ledger.ts";
import { sum, type Bank, type Banks } from "./banks.ts";
import { bytesOf, type Blocks } from "./policy.ts";

interface Table extends Bank {
  readonly reserved: number;
  readonly free: number;
}

interface NodeState {
  readonly numberOfAssignments: number;
  readonly memoryMap: Readonly<Record<string, Table>>;
  /** The group of nodes that it is given out with. */
  readonly cells: readonly number[];
}

interface StoredBlock {
  readonly numaAffinity: readonly number[];
  readonly type: string;
  readonly size: number;
}

interface Content {
  readonly policyName: string;
  readonly machineState: Readonly<Record<string, NodeState>>;
  readonly entries?: Entries<readonly StoredBlock[]>;
}

const uint64 = (value: number): GoText => typed("uint64", value);
const mapOf = <T>(record: Readonly<Record<string, T>>, dump: (value: T) => GoText): GoText =>
  map(Object.entries(record).map(([key, value]) => [key, dump(value)]));

function dumpTable({ total, systemReserved, allocatable, reserved, free }: Table): GoText {
  return pointer(
    struct({
      TotalMemSize: uint64(total),
      SystemReserved: uint64(systemReserved),
      Allocatable: uint64(allocatable),
      Reserved: uint64(reserved),
      Free: uint64(free),
    }),
  );
}

function dumpNode({ numberOfAssignments, memoryMap, cells }: NodeState): GoText {
  return pointer(
    struct({
      NumberOfAssignments: typed("int", numberOfAssignments),
      MemoryMap: typed("map[v1.ResourceName]*state.MemoryTable", mapOf(memoryMap, dumpTable)),
      Cells: typed("[]int", slice(cells)),
    }),
  );
}

function dumpBlock({ numaAffinity, type, size }: StoredBlock): GoText {
  return struct({
    NUMAAffinity: typed("[]int", slice(numaAffinity)),
    Type: typed("v1.ResourceName", type),
    Size: uint64(size),
  });
}

export function memoryChecksum({ policyName, machineState, entries = {} }: Content): number {
  const nodes = Object.entries(machineState).map(([id, node]) => [Number(id), dumpNode(node)] as const);
  const pods = mapOf(entries, (own) => mapOf(own, (blocks) => slice(blocks.map(dumpBlock))));
  const fields = struct({
    PolicyName: typed("string", policyName),
    MachineState: typed("state.NUMANodeMap", map(nodes)),
    Entries: typed("state.ContainerMemoryAssignments", pods),
    Checksum: typed("checksum.Checksum", 0),
  });
  return checksum(typed("*state.MemoryManagerCheckpoint", fields));
}

/** The Go kubelet checks these totals against the entries. A group's use counts against its lowest nodes first. */
function nodeState(banks: Banks, blocks: Blocks, id: number): NodeState {
  const here = blocks.filter(({ nodes }) => nodes.includes(id));
  const cells = here[0]?.nodes ?? [id];
  const tables = [...(banks.get(id) ?? [])].map(([resource, bank]) => {
    const below = sum(
      cells.filter((cell) => cell < id).map((cell) => banks.get(cell)?.get(resource)?.allocatable ?? 0),
    );
    const reserved = Math.min(bank.allocatable, Math.max(0, bytesOf(here, resource, cells) - below));
    return [resource, { ...bank, reserved, free: bank.allocatable - reserved }] as const;
  });
  return { numberOfAssignments: here.length, memoryMap: Object.fromEntries(tables), cells };
}

export function encodeMemory(banks: Banks, shares: Shares<Blocks>): object {
  const content = {
    policyName: "Static",
    machineState: Object.fromEntries([...banks.keys()].map((id) => [id, nodeState(banks, allOf(shares).flat(), id)])),
    entries: toEntries(shares, (blocks) =>
      blocks.map(({ nodes, resource, bytes }) => ({ numaAffinity: nodes, type: resource, size: bytes })),
    ),
  };
  return { ...content, checksum: memoryChecksum(content) };
}

export function decodeMemory(banks: Banks, json: unknown): Shares<Blocks> {
  const { machineState, entries } = verify(json, "Static", memoryChecksum);
  const banksIn = ({ memoryMap }: NodeState): Map<string, Bank> =>
    new Map(
      Object.entries(memoryMap).map(([resource, { total, systemReserved, allocatable }]) => [
        resource,
        { total, systemReserved, allocatable },
      ]),
    );
  const stored = new Map(Object.entries(machineState).map(([id, node]) => [Number(id), banksIn(node)]));
  if (!isDeepStrictEqual(stored, banks))
    throw new Error("the machine's memory, or what is reserved of it, has changed");
  return fromEntries(entries, (blocks) =>
    blocks.map(({ numaAffinity, type, size }) => ({ resource: type, bytes: size, nodes: numaAffinity })),
  );
}
