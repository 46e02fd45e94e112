import { figures, type Figure, type Sample, type Subject } from "../figures.ts";

export interface Spread {
  readonly median: number;
  /** The 90th percentile, where there are samples enough to have one. */
  readonly tail?: number;
}

export interface Row extends Figure, Partial<Record<Subject, Spread>> {
  readonly ratio?: number;
  readonly isMissed: boolean;
}

const SAMPLES_FOR_A_TAIL = 10;

/** Between two samples it interpolates, so the median of an even number is the mean of the middle two. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const [below = NaN, above = below] = sorted.slice(Math.floor(position));
  return below + (above - below) * (position % 1);
}

function spreadOf(samples: readonly Sample[], subject: Subject): Spread | undefined {
  const values = samples.filter((sample) => sample.subject === subject).map(({ value }) => value);
  if (values.length === 0) return undefined;
  return {
    median: quantile(values, 0.5),
    tail: values.length < SAMPLES_FOR_A_TAIL ? undefined : quantile(values, 0.9),
  };
}

/** One for each figure that was measured. */
export function rowsOf(samples: readonly Sample[]): Row[] {
  return Object.entries<Figure>(figures).flatMap(([name, figure]) => {
    const own = samples.filter((sample) => sample.figure === name);
    if (own.length === 0) return [];
    const [go, ts, floor] = [spreadOf(own, "go"), spreadOf(own, "ts"), spreadOf(own, "floor")];
    const ratio = go && ts && ts.median / go.median;
    const isMissed = (ratio ?? 0) > (figure.target ?? Infinity) || (ts?.median ?? 0) > (figure.limit ?? Infinity);
    return { ...figure, go, ts, floor, ratio, isMissed };
  });
}

export function formatAmount(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: value < 20 ? 1 : 0 });
}
