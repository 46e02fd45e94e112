import { runInNewContext } from "node:vm";
import fc from "fast-check";

/** `FUZZ_RUNS` makes a longer run, and `FAST_CHECK_SEED` another one. */
export const numRuns: number = Number(process.env["FUZZ_RUNS"] ?? 200);

/** Long enough that work which grows with its square does not end. */
const LONG_RUN = 2 ** 18;
const HANG_MS = 10_000;

const AWKWARD = ["", "\0", "\n", "\r\n", " ", "\t", "-", ":", ".", ",", "/", "\\", '"', "{", "[", "é", "\uD800"];
const NUMBERS = ["0", "-1", "1e999", "NaN", "18446744073709551616", "null", "__proto__"];

type Edit = (text: string) => string;

/** An edit that puts something in the place of a stretch of up to eight characters. */
function replacing(by: fc.Arbitrary<(stretch: string) => string>): fc.Arbitrary<Edit> {
  return fc.tuple(fc.noBias(fc.nat()), fc.nat(8), by).map(([place, length, replace]) => (text) => {
    const start = place % (text.length + 1);
    return text.slice(0, start) + replace(text.slice(start, start + length)) + text.slice(start + length);
  });
}

const junk = fc.oneof(fc.constantFrom(...AWKWARD, ...NUMBERS), fc.string({ unit: "binary", maxLength: 4 }));
const overwrite = replacing(junk.map((text) => () => text));
const cutShort = fc.noBias(fc.nat()).map(
  (place): Edit =>
    (text) =>
      text.slice(0, place % (text.length + 1)),
);

/** One of the samples, after a few small accidents. */
export function damaged(samples: readonly string[]): fc.Arbitrary<string> {
  const edits = fc.array(fc.oneof({ weight: 5, arbitrary: overwrite }, cutShort), { minLength: 1, maxLength: 3 });
  return fc
    .tuple(fc.constantFrom(...samples), edits)
    .map(([sample, all]) => all.reduce((text, edit) => edit(text), sample));
}

/** The sample with each of its pieces in turn repeated at great length, and with the rest of it lost or not. */
export function* stretched(sample: string): Generator<string> {
  for (const { 0: piece, index } of sample.matchAll(/\W?\w+|\W/g)) {
    const [before, after] = [sample.slice(0, index), sample.slice(index)];
    for (const unit of new Set([piece, piece.at(0), piece.at(-1)])) {
      const run = "".padEnd(LONG_RUN, unit);
      yield before + run + (index % 2 === 0 ? after : "\0");
    }
  }
}

/** No timer can stop a regular expression that backtracks, but the watchdog of a script can. */
export function withoutHanging<T>(work: () => T): T {
  return runInNewContext("work()", { work }, { timeout: HANG_MS }) as T;
}

/** Roughly the characters that it would take to write the value down. */
export function sizeOf(value: unknown): number {
  if (typeof value !== "object" || value === null) return String(value).length;
  const parts = value instanceof Map || value instanceof Set ? [...value] : Object.values(value);
  return parts.reduce((total: number, part) => total + sizeOf(part), 1);
}
