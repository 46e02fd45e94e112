/** The values of a family's labels, in the order of their names. */
export type LabelValues = readonly string[];
export type Sample = readonly [labels: LabelValues, value: number];

export interface Counter {
  add(labels?: LabelValues, amount?: number): void;
  drop(labels: LabelValues): void;
}

export interface Histogram {
  observe(labels: LabelValues, value: number): void;
  drop(labels: LabelValues): void;
}

/** The families of one endpoint. One that has no series is not shown. */
export interface Registry {
  counter(name: string, help: string, labelNames?: readonly string[]): Counter;
  histogram(name: string, help: string, labelNames: readonly string[], bounds: readonly number[]): Histogram;
  /** `read` is called at each scrape. Samples with the same labels are summed. */
  gauge(name: string, help: string, labelNames: readonly string[], read: () => Iterable<Sample>): void;
  /** In Prometheus's text format. */
  render(): string;
}

/** Prometheus's own default, in seconds. */
export const USUAL_BOUNDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

const SEPARATOR = "\0";

/** As Go's `%g`. Prometheus 2 matches a bucket by the text of its bound, so 1048576 must be `1.048576e+06`. */
export function formatBound(bound: number): string {
  const [digits, exponent] = bound.toExponential().split("e");
  const power = Number(exponent);
  if (power >= -4 && power < 6) return String(bound);
  return `${digits}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

/** A value that held the separator would be cut short, and two series could then be written as one and the same. */
function keyOf(labels: LabelValues): string {
  const isPlain = !labels.some((value) => value.includes(SEPARATOR));
  return (isPlain ? labels : labels.map((value) => value.replaceAll(SEPARATOR, "\uFFFD"))).join(SEPARATOR);
}

function escaped(value: string): string {
  return value.replaceAll(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
}

export function sampleLine(name: string, pairs: readonly string[], value: number): string {
  return `${name}${pairs.length > 0 ? `{${pairs.join(",")}}` : ""} ${value === Infinity ? "+Inf" : value}\n`;
}

export function familyText(name: string, type: string, help: string, lines: string): string {
  return lines && `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines}`;
}

function pairsOf(labelNames: readonly string[], key: string): string[] {
  const values = key.split(SEPARATOR);
  return labelNames.map((label, index) => `${label}="${escaped(values[index] ?? "")}"`);
}

function plainLines(name: string, labelNames: readonly string[], series: ReadonlyMap<string, number>): string {
  return [...series].map(([key, value]) => sampleLine(name, pairsOf(labelNames, key), value)).join("");
}

/** `cells` has the count of each bucket alone, the one without a bound included, and then the sum. */
function histogramLines(name: string, pairs: string[], bounds: readonly number[], cells: readonly number[]): string {
  let count = 0;
  const buckets = [...bounds.map(formatBound), "+Inf"].map((bound, index) =>
    sampleLine(`${name}_bucket`, [...pairs, `le="${bound}"`], (count += cells[index] ?? 0)),
  );
  const sum = sampleLine(`${name}_sum`, pairs, cells.at(-1) ?? 0);
  return buckets.join("") + sum + sampleLine(`${name}_count`, pairs, count);
}

/** Once a family has `maxSeries`, what would start another is counted in one whose labels are all `other`. */
export function createRegistry(maxSeries = 500): Registry {
  const families: (() => string)[] = [];

  function keyIn(series: ReadonlyMap<string, unknown>, labels: LabelValues): string {
    const key = keyOf(labels);
    return series.size < maxSeries || series.has(key) ? key : labels.map(() => "other").join(SEPARATOR);
  }

  return {
    counter(name, help, labelNames = []) {
      const series = new Map<string, number>(labelNames.length === 0 ? [["", 0]] : []);
      families.push(() => familyText(name, "counter", help, plainLines(name, labelNames, series)));
      return {
        add(labels = [], amount = 1) {
          const key = keyIn(series, labels);
          series.set(key, (series.get(key) ?? 0) + amount);
        },
        drop: (labels) => void series.delete(keyOf(labels)),
      };
    },

    histogram(name, help, labelNames, bounds) {
      const emptyCells = (): number[] => Array.from({ length: bounds.length + 2 }, () => 0);
      const series = new Map<string, number[]>(labelNames.length === 0 ? [["", emptyCells()]] : []);
      families.push(() => {
        const lines = [...series].map(([key, cells]) => histogramLines(name, pairsOf(labelNames, key), bounds, cells));
        return familyText(name, "histogram", help, lines.join(""));
      });
      return {
        observe(labels, value) {
          const key = keyIn(series, labels);
          let cells = series.get(key);
          if (!cells) series.set(key, (cells = emptyCells()));
          const fitting = bounds.findIndex((bound) => value <= bound);
          const [bucket, sum] = [fitting < 0 ? bounds.length : fitting, bounds.length + 1];
          cells[bucket] = (cells[bucket] ?? 0) + 1;
          cells[sum] = (cells[sum] ?? 0) + value;
        },
        drop: (labels) => void series.delete(keyOf(labels)),
      };
    },

    gauge(name, help, labelNames, read) {
      families.push(() => {
        const series = new Map<string, number>();
        for (const [labels, value] of read()) {
          const key = keyIn(series, labels);
          series.set(key, (series.get(key) ?? 0) + value);
        }
        return familyText(name, "gauge", help, plainLines(name, labelNames, series));
      });
    },

    render: () => families.map((family) => family()).join(""),
  };
}
