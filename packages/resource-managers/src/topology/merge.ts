import { byNarrowness, type NumaNodes, type TopologyHint } from "./hints.ts";

export type NodeOrder = (a: NumaNodes, b: NumaNodes) => number;

const maskOf = (nodes: NumaNodes): bigint => nodes.reduce((mask, node) => mask | (1n << BigInt(node)), 0n);

/** Of equally many nodes, those that are closest to each other come first. */
export function byCloseness(distance: (from: number, to: number) => number): NodeOrder {
  const spread = (nodes: NumaNodes): number =>
    nodes.flatMap((from) => nodes.map((to) => distance(from, to))).reduce((sum, each) => sum + each, 0);
  return (a, b) => a.length - b.length || spread(a) - spread(b) || byNarrowness(a, b);
}

/** The best set of nodes that every resource prefers. With no resource, that is the whole machine. */
export function commonPreference(
  machine: NumaNodes,
  resources: readonly (readonly TopologyHint[])[],
  order: NodeOrder,
): NumaNodes | undefined {
  const [first = [machine], ...rest] = resources.map((hints) =>
    hints.filter(({ preferred }) => preferred).map(({ nodes }) => nodes),
  );
  const others = rest.map((sets) => new Set(sets.map(maskOf)));
  return first.filter((nodes) => others.every((masks) => masks.has(maskOf(nodes)))).toSorted(order)[0];
}

/**
 * For resources that share no preference: of the overlaps between one hint of each, that which comes closest to the
 * number of nodes that the most demanding one needs, from below if possible.
 */
export function bestCompromise(
  machine: NumaNodes,
  resources: readonly (readonly TopologyHint[])[],
  order: NodeOrder,
): NumaNodes {
  const possible = resources.filter((hints) => hints.length > 0);
  // Folding keeps this at one entry for each set of nodes, where the combinations of hints would multiply.
  let overlaps = new Set([maskOf(machine)]);
  for (const masks of possible.map((hints) => hints.map(({ nodes }) => maskOf(nodes)))) {
    const narrowed = new Set<bigint>();
    for (const overlap of overlaps) for (const mask of masks) if (overlap & mask) narrowed.add(overlap & mask);
    overlaps = narrowed;
  }
  const fewest = possible.map((hints) => hints.reduce((least, { nodes }) => Math.min(least, nodes.length), Infinity));
  const needed = Math.max(0, ...fewest);
  const misfit = ({ length }: NumaNodes): number => (length <= needed ? needed - length : length);
  const candidates = [...overlaps].map((mask) => machine.filter((node) => mask & maskOf([node])));
  return candidates.toSorted((a, b) => misfit(a) - misfit(b) || order(a, b))[0] ?? machine;
}
