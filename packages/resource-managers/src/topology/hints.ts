/** Ids of NUMA nodes, ascending. */
export type NumaNodes = readonly number[];

/** Nodes from which a request could be met. It is preferred if no fewer nodes would do on an empty machine. */
export interface TopologyHint {
  readonly nodes: NumaNodes;
  readonly preferred: boolean;
}

/** By resource name. A resource that is left out has no preference, and one with an empty list cannot be had at all. */
export type ResourceHints = ReadonlyMap<string, readonly TopologyHint[]>;

/** Every choice of `size` items, in the items' order. */
export function* combinations<T>(items: readonly T[], size: number): Generator<T[]> {
  if (size === 0) return yield [];
  for (const [index, first] of items.slice(0, Math.max(0, items.length - size + 1)).entries()) {
    for (const rest of combinations(items.slice(index + 1), size - 1)) yield [first, ...rest];
  }
}

export interface Fit {
  /** Whether these nodes would do if nothing were given out. */
  whenEmpty(nodes: NumaNodes): boolean;
  now(nodes: NumaNodes): boolean;
}

/** One hint for each set of the machine's nodes that fits now, narrowest first. */
export function hintsFor(machine: NumaNodes, fit: Fit): TopologyHint[] {
  const sets = machine.flatMap((_, index) => [...combinations(machine, index + 1)]);
  const fewest = (sets.find((nodes) => fit.whenEmpty(nodes)) ?? machine).length;
  return sets.filter((nodes) => fit.now(nodes)).map((nodes) => ({ nodes, preferred: nodes.length === fewest }));
}

/** Fewer nodes first, and then the set whose highest node is lowest. */
export function byNarrowness(a: NumaNodes, b: NumaNodes): number {
  const at = a.findLastIndex((node, index) => node !== b[index]);
  return a.length - b.length || (a[at] ?? 0) - (b[at] ?? 0);
}
