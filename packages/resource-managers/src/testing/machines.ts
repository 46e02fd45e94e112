import type { Container, Pod } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import type { Cpu, Machine } from "../topology/machine.ts";

export const GIB = 2 ** 30;

export interface Shape {
  sockets?: number;
  nodesPerSocket?: number;
  cachesPerNode?: number;
  coresPerCache?: number;
  threadsPerCore?: number;
}

/** Numbered as on x86, where a core's second thread comes after every first one. Each node has 8 GiB, 1 in huge pages. */
export function makeMachine(shape: Shape): Machine {
  const { sockets = 1, nodesPerSocket = 1, cachesPerNode = 1, coresPerCache = 4, threadsPerCore = 2 } = shape;
  const nodeIds = Array.from({ length: sockets * nodesPerSocket }, (_, id) => id);
  const cores = nodeIds.length * cachesPerNode * coresPerCache;
  const cpus = Array.from({ length: cores * threadsPerCore }, (_, id): Cpu => {
    const cache = Math.floor((id % cores) / coresPerCache);
    const node = Math.floor(cache / cachesPerNode);
    return { id, core: id % cores, cache, node, socket: Math.floor(node / nodesPerSocket) };
  });
  const nodes = nodeIds.map((id) => ({
    id,
    memoryBytes: 8 * GIB,
    hugePages: new Map([["hugepages-2Mi", GIB]]),
    distances: nodeIds.map((other) => (other === id ? 10 : (other + id) % 2 === 0 ? 12 : 32)),
  }));
  return { cpus, nodes };
}

export function sized(name: string, cpu: number | string, memory = "1Gi", fields: Partial<Container> = {}): Container {
  const limits = { cpu: String(cpu), memory };
  return makeContainer(name, { resources: { limits, requests: limits }, ...fields });
}

export const guaranteed = (name: string, cpu: number | string, memory?: string): Pod =>
  makePod(name, { containers: [sized("main", cpu, memory)] });
