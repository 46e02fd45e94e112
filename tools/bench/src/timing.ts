import { setTimeout as sleep } from "node:timers/promises";

export const FULL_NODE = 110;
export const ROUNDS = 15;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

/** The golden ratio spreads the rounds evenly over the phases of any one-second poll. */
export function stagger(round: number): Promise<void> {
  return sleep(((round * 0.618) % 1) * 1000);
}

export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
}
