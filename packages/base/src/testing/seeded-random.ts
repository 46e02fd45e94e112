import { createHash } from "node:crypto";
import type { Random } from "../random.ts";

/** The same seed gives the same sequence. */
export function createSeededRandom(seed: number): Random {
  let draws = 0;
  const bytes = (count: number): Buffer =>
    createHash("shake128", { outputLength: count }).update(`${seed}/${draws++}`).digest();
  return { bytes, fraction: () => bytes(6).readUIntBE(0, 6) / 2 ** 48 };
}
