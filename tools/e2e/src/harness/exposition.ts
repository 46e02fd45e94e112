export interface MetricSample {
  /** With a histogram's suffix, such as `_bucket`. */
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
  readonly timestampMs?: number;
}

export interface MetricFamily {
  readonly type: string;
  readonly samples: MetricSample[];
}

function parseSample(line: string): MetricSample {
  const [, name, pairs = "", value, time] = /^([\w:]+)(?:\{(.*)\})? (\S+)(?: (\d+))?$/.exec(line) ?? [];
  if (name === undefined || value === undefined) throw new Error(`not a sample: ${line}`);
  const labels = [...pairs.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)].map(([, key = "", text = ""]) => [
    key,
    text.replace(/\\(.)/g, (_, escaped: string) => (escaped === "n" ? "\n" : escaped)),
  ]);
  return {
    name,
    labels: Object.fromEntries(labels) as Record<string, string>,
    value: Number(value.replace("Inf", "Infinity")),
    timestampMs: time === undefined ? undefined : Number(time),
  };
}

/** Prometheus' text format, by family. It throws on a family that is declared twice or a sample outside its family. */
export function parseExposition(text: string): Map<string, MetricFamily> {
  const families = new Map<string, MetricFamily>();
  let current = "";
  for (const line of text.split("\n")) {
    const [, name, type] = /^# TYPE (\S+) (\S+)$/.exec(line) ?? [];
    if (name !== undefined && type !== undefined) {
      if (families.has(name)) throw new Error(`${name} is declared twice`);
      families.set((current = name), { type, samples: [] });
    } else if (line !== "" && !line.startsWith("#")) {
      const family = families.get(current);
      if (!family || !line.startsWith(current)) throw new Error(`outside its family: ${line}`);
      family.samples.push(parseSample(line));
    }
  }
  return families;
}
