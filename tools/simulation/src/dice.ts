import type { Random } from "@kubelet-ts/base";

/** Seeded choices. It hashes nothing, since every call through a port rolls it. */
export interface Dice extends Random {
  chance(probability: number): boolean;
  /** A whole number, with both ends included. */
  between(low: number, high: number): number;
  pick<const T>(items: readonly [T, ...T[]]): T;
  pick<T>(items: readonly T[]): T | undefined;
}

/** Each `purpose` has a sequence of its own, so that one more call by the agent does not change the workload. */
export function createDice(seed: number, purpose: string): Dice {
  let state = 0;
  const next = (): number => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (again ^ (again >>> 16)) >>> 0;
  };
  for (const byte of Buffer.from(`${seed}/${purpose}`)) state = next() ^ byte;

  const fraction = (): number => next() / 2 ** 32;
  const between = (low: number, high: number): number => low + Math.floor(fraction() * (high - low + 1));
  return {
    fraction,
    between,
    bytes: (count) => Uint8Array.from({ length: count }, next),
    chance: (probability) => fraction() < probability,
    pick: <T>(items: readonly T[]) => items[between(0, items.length - 1)] as T,
  };
}
