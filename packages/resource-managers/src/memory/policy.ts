import { wholeUnits, type Container, type Pod, type Verdict } from "@kubelet-ts/kube-model";
import { isPinnable, isPlainInit, peakOf } from "../guaranteed.ts";
import { allOf, type PodShares, type Shares } from "../ledger.ts";
import { allocationFailure, type MemoryHolding, type ReserveRequest } from "../provider.ts";
import { sizedContainers } from "../reserve.ts";
import { byNarrowness, hintsFor, type NumaNodes, type ResourceHints, type TopologyHint } from "../topology/hints.ts";
import { sum, type Banks } from "./banks.ts";

export type Blocks = readonly MemoryHolding[];
export type MemoryChoice =
  | { readonly kind: "chosen"; readonly own: PodShares<Blocks> }
  | { readonly kind: "refused"; readonly verdict: Verdict };

/** Bytes by resource. */
type Demand = ReadonlyMap<string, number>;

const sameNodes = (a: NumaNodes, b: NumaNodes): boolean => byNarrowness(a, b) === 0;
const emptied = (blocks: Blocks): Blocks => blocks.map((block) => ({ ...block, bytes: 0 }));
export const bytesOf = (blocks: Blocks, resource: string, nodes: NumaNodes): number =>
  sum(blocks.filter((block) => block.resource === resource && sameNodes(block.nodes, nodes)).map(({ bytes }) => bytes));

export function demandOf(pod: Pod, { resources }: Container): Demand {
  const requests = isPinnable(pod) ? Object.entries(resources?.requests ?? {}) : [];
  const managed = requests.filter(([name]) => name === "memory" || name.startsWith("hugepages-"));
  return new Map(managed.map(([name, amount]) => [name, Number(wholeUnits(amount))]));
}

function demandOfPod(pod: Pod): Demand {
  const resources = sizedContainers(pod).flatMap((container) => [...demandOf(pod, container).keys()]);
  return new Map(resources.map((name) => [name, peakOf(pod, (container) => demandOf(pod, container).get(name) ?? 0)]));
}

/**
 * The kernel may put a container's pages on any of its nodes, so nodes are given out in groups that never overlap:
 * otherwise nobody could say how much of one node is left. What the pod's init containers hold counts as free.
 */
function placesFor(banks: Banks, shares: Shares<Blocks>, pod: Pod, demand: Demand): TopologyHint[] {
  const blocks = allOf(shares).flat();
  const inits = sizedContainers(pod).filter((container) => isPlainInit(pod, container));
  const reusable = inits.flatMap(({ name }) => shares.get(pod.metadata.uid)?.get(name) ?? []);
  const fits = (nodes: NumaNodes, usedOf: (resource: string) => number): boolean =>
    [...demand].every(
      ([resource, bytes]) =>
        bytes + usedOf(resource) <= sum(nodes.map((id) => banks.get(id)?.get(resource)?.allocatable ?? 0)),
    );
  return hintsFor([...banks.keys()], {
    whenEmpty: (nodes) => fits(nodes, () => 0),
    now: (nodes) =>
      blocks.every((block) => sameNodes(block.nodes, nodes) || !block.nodes.some((id) => nodes.includes(id))) &&
      fits(nodes, (resource) => bytesOf(blocks, resource, nodes) - bytesOf(reusable, resource, nodes)),
  });
}

export function memoryHints(banks: Banks, shares: Shares<Blocks>, pod: Pod, container?: Container): ResourceHints {
  const demand = container ? demandOf(pod, container) : demandOfPod(pod);
  if (demand.size === 0) return new Map();
  const own = shares.get(pod.metadata.uid);
  const [held] = container ? (own?.get(container.name) ?? []) : [...(own?.values() ?? [])].flat();
  const hints = held ? [{ nodes: held.nodes, preferred: true }] : placesFor(banks, shares, pod, demand);
  // With no room anywhere, the refusal comes from `chooseMemory`, which names the cause.
  return new Map(hints.length > 0 ? [...demand.keys()].map((resource) => [resource, hints]) : []);
}

/** The pod's shares with a new one, whose bytes come off its init containers' first, so that they count only once. */
function withBlocks(pod: Pod, own: PodShares<Blocks>, container: Container, blocks: Blocks): PodShares<Blocks> {
  const next = new Map(own);
  for (const { resource, nodes, bytes } of blocks) {
    let missing = bytes;
    const shrunk = (block: MemoryHolding): MemoryHolding => {
      const reused = Math.min(missing, bytesOf([block], resource, nodes));
      missing -= reused;
      return { ...block, bytes: block.bytes - reused };
    };
    for (const { name } of sizedContainers(pod).filter((each) => isPlainInit(pod, each))) {
      const held = next.get(name);
      if (held) next.set(name, held.map(shrunk));
    }
  }
  return next.set(container.name, blocks);
}

/**
 * The pod's shares once `starting` is created, if that frees memory: the init containers before it have ended. They
 * keep their nodes, for when they run again.
 */
export function afterInits(pod: Pod, own: PodShares<Blocks>, starting: Container): PodShares<Blocks> | undefined {
  const containers = sizedContainers(pod);
  const position = containers.findIndex(({ name }) => name === starting.name);
  const ended = containers.filter((each, index) => index < position && isPlainInit(pod, each));
  const freed = ended.flatMap(({ name }): [string, Blocks][] => {
    const held = own.get(name) ?? [];
    return held.some(({ bytes }) => bytes > 0) ? [[name, emptied(held)]] : [];
  });
  return freed.length > 0 ? new Map([...own, ...freed]) : undefined;
}

/** Places a container that holds nothing, on the fewest nodes that have room and include its affinity. Pure. */
export function chooseMemory(banks: Banks, shares: Shares<Blocks>, request: ReserveRequest): MemoryChoice {
  const { pod, container, affinity, adopted } = request;
  const own = shares.get(pod.metadata.uid) ?? new Map<string, Blocks>();
  const demand = demandOf(pod, container);
  const blocksOn = (nodes: NumaNodes): Blocks => [...demand].map(([resource, bytes]) => ({ resource, bytes, nodes }));
  const [running] =
    adopted && isPlainInit(pod, container) ? pod.spec.containers.flatMap(({ name }) => own.get(name) ?? []) : [];
  if (running) {
    // This init container ended long ago, and its memory has been used again.
    return { kind: "chosen", own: new Map(own).set(container.name, emptied(blocksOn(running.nodes))) };
  }

  const [place] = placesFor(banks, shares, pod, demand)
    .filter(({ nodes }) => affinity?.nodes.every((id) => nodes.includes(id)) ?? true)
    .toSorted((a, b) => byNarrowness(a.nodes, b.nodes));
  const refusal = (cause: string): MemoryChoice => ({
    kind: "refused",
    verdict: allocationFailure(`[memorymanager] failed to ${cause}`),
  });
  if (!place && affinity) return refusal("find NUMA nodes to extend the current topology hint");
  if (!place) return refusal("get the default NUMA affinity, no NUMA nodes with enough memory is available");
  if (affinity?.preferred && !place.preferred && !sameNodes(affinity.nodes, place.nodes))
    return refusal("find the extended preferred hint");
  return { kind: "chosen", own: withBlocks(pod, own, container, blocksOn(place.nodes)) };
}
