import { parseArgs } from "node:util";

/** The seeds from 1 up to this are the fixed set that the unit tests run. */
export const FIXED_SEEDS = 60;

export interface Choices {
  readonly first: number;
  readonly count: number;
  readonly trace: boolean;
}

function wholeNumber(option: string, text: string, least: number): number {
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`--${option} is "${text}", but must be a whole number of at least ${least}`);
}

export function readChoices(args: string[]): Choices {
  const options = { seed: { type: "string" }, count: { type: "string" }, trace: { type: "boolean" } } as const;
  const {
    seed,
    count = String(seed === undefined ? FIXED_SEEDS : 1),
    trace = false,
  } = parseArgs({ args, options }).values;
  return { first: wholeNumber("seed", seed ?? "1", 0), count: wholeNumber("count", count, 1), trace };
}
