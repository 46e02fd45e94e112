import { combinations } from "../topology/hints.ts";
import type { Cpu } from "../topology/machine.ts";
import { fullestFirst, groupsOf, hierarchyOf, pack, without } from "./pack.ts";

/** The free CPUs of one NUMA node. */
type Pool = readonly Cpu[];

/** Each of `pools` gives `even` CPUs, and then each entry of `extras` gives one more unit. */
interface Split {
  readonly pools: readonly Pool[];
  readonly even: number;
  readonly extras: readonly Pool[];
}

const givenBy = (pool: Pool, { pools, even, extras }: Split, unit: number): number =>
  pools.includes(pool) ? even + unit * extras.filter((extra) => extra === pool).length : 0;

/** The ways to split a request evenly over `width` nodes, with what is left over dealt round as many as possible first. */
function* splitsOver(all: readonly Pool[], width: number, count: number, unit: number): Generator<Split> {
  const even = Math.floor(count / width / unit) * unit;
  const leftOver = (count - even * width) / unit;
  for (const pools of combinations(
    all.filter(({ length }) => length >= even),
    width,
  )) {
    if (leftOver === 0) yield { pools, even, extras: [] };
    const spareUnits = ({ length }: Pool): number => Math.floor((length - even) / unit);
    const roomy = pools.filter((pool) => spareUnits(pool) > 0);
    for (let hands = Math.min(roomy.length, leftOver); hands > 0; hands--) {
      for (const dealt of combinations(roomy, hands)) {
        const rounds = Array.from({ length: leftOver }, (_, round) => dealt.filter((pool) => spareUnits(pool) > round));
        const extras = rounds.flat().slice(0, leftOver);
        if (extras.length === leftOver) yield { pools, even, extras };
      }
    }
  }
}

/** Over the fewest nodes that will do, the split that leaves all nodes most alike. */
function bestSplit(all: readonly Pool[], count: number, unit: number): Split | undefined {
  for (let width = 1; width <= Math.min(all.length, count / unit); width++) {
    let [best, least]: [Split | undefined, number] = [undefined, Infinity];
    for (const split of splitsOver(all, width, count, unit)) {
      const imbalance = all.reduce((sum, pool) => sum + (pool.length - givenBy(pool, split, unit)) ** 2, 0);
      if (imbalance < least) [best, least] = [split, imbalance];
    }
    if (best) return best;
  }
  return undefined;
}

/** As `pack`, but a request that needs several NUMA nodes takes equally from each, in units of `unit` CPUs. Pure. */
export function spread(machine: readonly Cpu[], free: readonly Cpu[], count: number, unit: number): Cpu[] {
  const all = [...groupsOf(fullestFirst(free, hierarchyOf(machine)), "node").values()];
  const split = count % unit === 0 ? bestSplit(all, count, unit) : undefined;
  if (!split) return pack(machine, free, count);
  const taken = split.pools.flatMap((pool) => pack(machine, pool, split.even));
  for (const pool of split.extras) taken.push(...pack(machine, without(pool, taken), unit));
  return taken;
}
