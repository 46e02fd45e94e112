/** The port for randomness. */
export interface Random {
  /** A number in [0, 1), for jitter. */
  fraction(): number;
  /** Unpredictable bytes, for names and identifiers. */
  bytes(count: number): Uint8Array;
}

/** Lengthens a delay by up to `factor` of itself, so that a cluster's nodes do not act in step. */
export function jittered(random: Random, delayMs: number, factor: number): number {
  return delayMs * (1 + factor * random.fraction());
}
