/** What one kubelet made of the corpus: a text for each field of each subject, which is a pod or `pod/container`. */
export interface Findings {
  /** Notes every leaf of the value. A field keeps the first text that it was given. */
  note(subject: string, field: string, value: unknown): void;
  /** Names a text that is new in each run, such as a UID, wherever it appears. */
  alias(text: string | undefined, name: string): void;
  /** By `subject: field`. */
  normalised(): Map<string, string>;
}

export interface Difference {
  readonly subject: string;
  readonly field: string;
  readonly go: string | undefined;
  readonly ours: string | undefined;
}

/** Lists whose order means nothing, with the member that tells their items apart. */
const LIST_KEYS = new Map([
  ["envs", "key"],
  ["mounts", "containerPath"],
  ["conditions", "type"],
  ["hugepageLimits", "pageSize"],
]);

const sortWords = (line: string): string => line.split(" ").toSorted().join(" ");

/** What differs between any two runs of one kubelet. */
const BY_NATURE: readonly (readonly [RegExp, (match: string) => string])[] = [
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)/g, () => "<time>"],
  [/\.\.\d{4}(_\d\d){5}\.\d+/g, () => "..<version>"],
  [/(?<=kube-api-access-)\w{5}/g, () => "<random>"],
  [/(?<=\/containers\/[\w-]+\/)[\da-f]{8}\b/g, () => "<random>"],
  [/(?<=\/containerd\/.*\/snapshots\/)\d+/g, () => "<number>"],
  [/(?<=^(?:ipc|net|pid|user|uts):\[)\d+/gm, () => "<its own>"],
  [/(?<= tmpfs .*,[ug]id=)\d+/g, () => "<any free range>"],
  // The Go kubelet keeps resolver options in a map.
  [/(?<=^options ).*/gm, sortWords],
];

function* leavesOf(field: string, value: unknown): Generator<[string, string]> {
  if (value === undefined || value === null) return;
  if (value instanceof Date) yield [field, value.toISOString()];
  else if (field.endsWith(".hostId")) yield [field, "<any free range>"];
  else if (typeof value === "string") yield [field, value];
  else if (typeof value === "bigint") yield [field, String(value)];
  else if (typeof value !== "object") yield [field, JSON.stringify(value)];
  else if (field.endsWith("dnsConfig.options")) yield [field, sortWords(Object.values(value).join(" "))];
  else if (Array.isArray(value)) {
    const key = LIST_KEYS.get(field.split(".").at(-1) ?? "");
    for (const [index, item] of value.entries()) yield* leavesOf(`${field}[${key ? item[key] : index}]`, item);
  } else {
    // In a protobuf message, a zero is a field that was not sent.
    const members = Object.entries(value).filter(
      ([name, member]) => !("$typeName" in value) || (member && name !== "$typeName"),
    );
    const leaves = members.flatMap(([name, member]) => [...leavesOf(`${field}.${name}`, member)]);
    yield* leaves.length === 0 && "$typeName" in value ? [[field, "{}"]] : leaves;
  }
}

export function createFindings(): Findings {
  const texts = new Map<string, string>();
  const aliases = new Map<string, string>();

  function normalise(text: string): string {
    // Whole words only, so that one address is not found in a longer one.
    const named = text.replaceAll(
      /[\da-f]{8}-[\da-f-]{27}|\d+(\.\d+){3}|\b[\da-f]+\b/g,
      (word) => aliases.get(word) ?? word,
    );
    return BY_NATURE.reduce((result, [pattern, replace]) => result.replaceAll(pattern, replace), named);
  }

  return {
    note(subject, field, value) {
      for (const [leaf, text] of leavesOf(`${subject}: ${field}`, value)) if (!texts.has(leaf)) texts.set(leaf, text);
    },
    alias(text, name) {
      if (text) aliases.set(text, `<${name}>`);
    },
    normalised: () => new Map([...texts].map(([key, text]) => [normalise(key), normalise(text)])),
  };
}

export function differencesBetween(go: ReadonlyMap<string, string>, ours: ReadonlyMap<string, string>): Difference[] {
  return [...new Set([...go.keys(), ...ours.keys()])]
    .filter((key) => go.get(key) !== ours.get(key))
    .map((key) => {
      const [subject = "", field = ""] = key.split(/: (.*)/s);
      return { subject, field, go: go.get(key), ours: ours.get(key) };
    });
}
