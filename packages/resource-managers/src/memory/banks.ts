import { KubeletError } from "@kubelet-ts/base";
import { formatWholeUnits, wholeUnits, type ResourceList } from "@kubelet-ts/kube-model";
import type { NumaNode } from "../topology/machine.ts";

/** One kind of memory on one NUMA node, in bytes. */
export interface Bank {
  readonly total: number;
  readonly systemReserved: number;
  readonly allocatable: number;
}

/** By NUMA node, and then by resource. */
export type Banks = ReadonlyMap<number, ReadonlyMap<string, Bank>>;

export const sum = (amounts: readonly number[]): number => amounts.reduce((total, amount) => total + amount, 0);

/** `reserved` has the bytes of ordinary memory that the system keeps on each node. */
export function banksOf(nodes: readonly NumaNode[], reserved: ReadonlyMap<number, number>): Banks {
  const stranger = [...reserved.keys()].find((id) => !nodes.some((node) => node.id === id));
  if (stranger !== undefined)
    throw new KubeletError("BAD_RESERVATION", `reservedMemory names NUMA node ${stranger}, which this machine lacks`);
  return new Map(
    nodes.map(({ id, memoryBytes, hugePages }) => {
      const systemReserved = reserved.get(id) ?? 0;
      const allocatable = memoryBytes - systemReserved - sum([...hugePages.values()]);
      if (allocatable < 0) throw new KubeletError("BAD_RESERVATION", `reservedMemory is more than NUMA node ${id} has`);
      const pages = [...hugePages].map(
        ([resource, total]) => [resource, { total, systemReserved: 0, allocatable: total }] as const,
      );
      return [id, new Map<string, Bank>([...pages, ["memory", { total: memoryBytes, systemReserved, allocatable }]])];
    }),
  );
}

/** Otherwise the scheduler and the memory manager would disagree on how much there is. */
export function checkTotal(
  reserved: ReadonlyMap<number, number>,
  capacity: ResourceList,
  allocatable: ResourceList,
): void {
  const hugePages = Object.keys(capacity).filter((name) => name.startsWith("hugepages-"));
  const offered = [allocatable["memory"], ...hugePages.map((name) => capacity[name])];
  const withheld = offered.reduce((rest, amount) => rest - wholeUnits(amount), wholeUnits(capacity["memory"]));
  const total = BigInt(sum([...reserved.values()]));
  if (total === withheld) return;
  const [have, want] = [total, withheld].map((bytes) => formatWholeUnits(bytes, "binary"));
  const message = `reservedMemory adds up to ${have}, and must equal the ${want} of kubeReserved, systemReserved and evictionHard memory.available`;
  throw new KubeletError("BAD_RESERVATION", message);
}
