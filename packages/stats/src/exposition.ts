// Prometheus' text format, version 0.0.4.

/** Adds a series, unless the value is undefined. `labels` comes from `labelText`. */
export type AddSeries = (labels: string, value: number | undefined, atMs?: number) => void;

export interface Family<Source> {
  readonly name: string;
  readonly type: "counter" | "gauge";
  readonly help: string;
  collect(source: Source, add: AddSeries): void;
}

export function gauge<Source>(name: string, help: string, collect: Family<Source>["collect"]): Family<Source> {
  return { name, type: "gauge", help, collect };
}

export function counter<Source>(name: string, help: string, collect: Family<Source>["collect"]): Family<Source> {
  return { name, type: "counter", help, collect };
}

function escaped(value: string): string {
  return value.replace(/[\\"\n]/g, (character) => (character === "\n" ? "\\n" : `\\${character}`));
}

/** What goes between a series' braces. */
export function labelText(labels: Readonly<Record<string, string>>): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}="${escaped(value)}"`)
    .join(",");
}

/** One piece for each family that has a series. */
export function* exposition<Source>(
  families: readonly Family<Source>[],
  sources: readonly Source[],
): Generator<string> {
  for (const { name, type, help, collect } of families) {
    let lines = "";
    const add: AddSeries = (labels, value, atMs) => {
      if (value === undefined) return;
      lines += `${name}${labels && `{${labels}}`} ${value}${atMs === undefined ? "" : ` ${Math.round(atMs)}`}\n`;
    };
    for (const source of sources) collect(source, add);
    if (lines !== "") yield `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines}`;
  }
}

/** A series' value is a float, which keeps a microsecond for the first 285 core-years. */
export function secondsOf(nanoseconds: bigint | undefined): number | undefined {
  return nanoseconds === undefined ? undefined : Number(nanoseconds) / 1e9;
}
