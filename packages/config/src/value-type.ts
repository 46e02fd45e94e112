import { formatDuration, parseDuration } from "@kubelet-ts/base";
import { isRecord } from "@kubelet-ts/kube-model/documents";

/** The part of a value that is wrong, and what could stand there. */
export class Mismatch {
  readonly found: unknown;
  readonly allowed: string;

  constructor(found: unknown, allowed: string) {
    this.found = found;
    this.allowed = allowed;
  }
}

/** How one kind of value is read. A flag's text is first given the shape it has in a file, so there is one check. */
export interface ValueType<T> {
  /** Stands for the value in `--help`. A `bool` flag needs no value. */
  readonly name: string;
  decode(raw: unknown): T | Mismatch;
  /** `earlier` is what the same flag gave before on this command line. Text that makes no sense is left to `decode`. */
  fromFlag(text: string, earlier: unknown): unknown;
  /** The form in a file, where it differs from the decoded one. */
  encode?(value: T): unknown;
  /** In a file, `0` and `""` ask for the default unless this is set. */
  readonly keepsZero?: true;
  readonly isPath?: true;
  readonly isSecret?: true;
}

const MAX_INT32 = 2 ** 31 - 1;

export function textWhere(name: string, allowed: string, test: (text: string) => boolean): ValueType<string> {
  return {
    name,
    decode: (raw) => (typeof raw === "string" && test(raw) ? raw : new Mismatch(raw, allowed)),
    fromFlag: (text) => text,
  };
}

export const text = textWhere("string", "text (quote a number or a word such as yes)", () => true);

export const path: ValueType<string> = { ...textWhere("path", "a path", (raw) => !raw.includes("\0")), isPath: true };

export const bool: ValueType<boolean> = {
  name: "bool",
  decode: (raw) => (typeof raw === "boolean" ? raw : new Mismatch(raw, "true or false")),
  fromFlag(flag) {
    if (/^(?:1|t|T|true|True|TRUE)$/.test(flag)) return true;
    return /^(?:0|f|F|false|False|FALSE)$/.test(flag) ? false : flag;
  },
};

export function oneOf<const Choice extends string>(...choices: Choice[]): ValueType<Choice> {
  const named = choices.filter((choice) => choice !== "");
  return {
    name: named.length > 4 ? "string" : named.join("|"),
    decode: (raw) => choices.find((choice) => choice === raw) ?? new Mismatch(raw, `one of ${named.join(", ")}`),
    fromFlag: (flag) => flag,
  };
}

export function numberWhere(name: string, allowed: string, test: (value: number) => boolean): ValueType<number> {
  return {
    name,
    decode: (raw) => (typeof raw === "number" && test(raw) ? raw : new Mismatch(raw, allowed)),
    fromFlag: (flag) => (/^[+-]?\d+$/.test(flag) ? Number(flag) : flag),
  };
}

export function int(min = 0, max = MAX_INT32): ValueType<number> {
  const allowed = `a whole number from ${min} to ${max}`;
  return numberWhere("int", allowed, (value) => Number.isInteger(value) && value >= min && value <= max);
}

/** Decodes to milliseconds. */
export function durationWhere(allowed: string, test: (durationMs: number) => boolean): ValueType<number> {
  return {
    name: "duration",
    decode(raw) {
      const durationMs = typeof raw === "string" ? parseDuration(raw) : undefined;
      return durationMs !== undefined && test(durationMs) ? durationMs : new Mismatch(raw, allowed);
    },
    fromFlag: (flag) => flag,
    encode: formatDuration,
  };
}

export const duration = durationWhere("a duration such as 0s, 30s or 1m30s", (durationMs) => durationMs >= 0);
export const period = durationWhere("a duration above zero, such as 30s or 1m30s", (durationMs) => durationMs > 0);

/** For the fields where zero is a value of its own, as `healthzPort: 0` is. */
export function orZero<T>(type: ValueType<T>): ValueType<T> {
  return { ...type, keepsZero: true };
}

/** For the fields that have no default. */
export function optional<T>(type: ValueType<T>): ValueType<T | undefined> {
  return orZero(type);
}

export function commaSeparated(flag: string): string[] {
  return flag.split(",").flatMap((part) => (part.trim() === "" ? [] : [part.trim()]));
}

/** Splits at the first separator. Without one, the second half is undefined. */
export function splitOnce(pair: string, separator: string): [string, string | undefined] {
  const at = pair.indexOf(separator);
  return at < 0 ? [pair, undefined] : [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
}

function decodeEach<T>(type: ValueType<T>, raws: readonly unknown[]): T[] | Mismatch {
  const values: T[] = [];
  for (const raw of raws) {
    const value = type.decode(raw);
    if (value instanceof Mismatch) return value;
    values.push(value);
  }
  return values;
}

export function listOf<T>(item: ValueType<T>): ValueType<readonly T[]> {
  return {
    name: `${item.name},...`,
    decode: (raw) => (Array.isArray(raw) ? decodeEach(item, raw) : new Mismatch(raw, "a list")),
    fromFlag: (flag, earlier) => [
      ...(Array.isArray(earlier) ? earlier : []),
      ...commaSeparated(flag).map((part) => item.fromFlag(part, undefined)),
    ],
  };
}

export function mapOf<T>(
  key: ValueType<string>,
  item: ValueType<T>,
  separator = "=",
): ValueType<Readonly<Record<string, T>>> {
  return {
    name: `key${separator}${item.name},...`,
    decode(raw) {
      if (!isRecord(raw)) return new Mismatch(raw, `a map, or key${separator}value pairs in a flag`);
      const entries: [string, T][] = [];
      for (const [name, rawValue] of Object.entries(raw)) {
        const checkedName = key.decode(name);
        if (checkedName instanceof Mismatch) return checkedName;
        const value = item.decode(rawValue);
        if (value instanceof Mismatch) return new Mismatch(value.found, `${value.allowed}, for ${name}`);
        entries.push([name, value]);
      }
      return Object.fromEntries(entries);
    },
    fromFlag(flag, earlier = {}) {
      if (!isRecord(earlier)) return earlier;
      const entries = Object.entries(earlier);
      for (const pair of commaSeparated(flag)) {
        const [name, value] = splitOnce(pair, separator);
        if (value === undefined) return pair;
        entries.push([name, item.fromFlag(value, entries.findLast(([other]) => other === name)?.[1])]);
      }
      return Object.fromEntries(entries);
    },
  };
}

/** For structured settings that nothing reads yet: they are only shown back in `/configz`. */
export const unread: ValueType<unknown> = { name: "string", decode: (raw) => raw, fromFlag: (flag) => flag };
