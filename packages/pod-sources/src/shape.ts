import { formatQuantity, tryParseQuantity } from "@kubelet-ts/kube-model";
import { isRecord, spellingHint, type FieldPath } from "@kubelet-ts/kube-model/documents";

/** Takes what is wrong with a field. Each message follows the field's name. */
export interface Report {
  /** The manifest cannot be used. */
  refuse(at: FieldPath, message: string): undefined;
  /** The manifest is used without the field. */
  note(at: FieldPath, message: string): undefined;
}

/** Checks a value and gives its normal form. Messages quote names and paths, but no value that may be a secret. */
export interface Shape {
  read(value: unknown, at: FieldPath, report: Report): unknown;
  /** What stands in for a field that was left out. */
  absent?(at: FieldPath, report: Report): unknown;
}

export type Fields = Readonly<Record<string, Shape>>;

const MAX_INT32 = 2 ** 31 - 1;
const MAX_QUOTED_LENGTH = 100;

function mismatch(value: unknown, expected: string): string {
  if (Array.isArray(value)) return `must be ${expected}, not a list`;
  if (isRecord(value)) return `must be ${expected}, not a map`;
  const found = value === null ? "empty" : typeof value === "string" ? "text" : `a ${typeof value}`;
  return `must be ${expected}, not ${found}${expected === "text" ? " (put it in quotes)" : ""}`;
}

export const quoted = (value: string): string => JSON.stringify(value.slice(0, MAX_QUOTED_LENGTH));

export const text: Shape = {
  read: (value, at, { refuse }) => (typeof value === "string" ? value : refuse(at, mismatch(value, "text"))),
};

export const bool: Shape = {
  read: (value, at, { refuse }) => (typeof value === "boolean" ? value : refuse(at, mismatch(value, "true or false"))),
};

export function textWhere(expected: string, test: (value: string) => boolean): Shape {
  return {
    read(value, at, { refuse }) {
      if (typeof value !== "string") return refuse(at, mismatch(value, "text"));
      return test(value) && !value.includes("\0") ? value : refuse(at, `must be ${expected}, not ${quoted(value)}`);
    },
  };
}

export function oneOf(...choices: string[]): Shape {
  return textWhere(`one of ${choices.join(", ")}`, (value) => choices.includes(value));
}

export function int(min = 0, max = MAX_INT32): Shape {
  const expected = `a whole number from ${min} to ${max}`;
  return {
    read(value, at, { refuse }) {
      if (typeof value !== "number") return refuse(at, mismatch(value, expected));
      const fits = Number.isInteger(value) && value >= min && value <= max;
      return fits ? value : refuse(at, `must be ${expected}, not ${value}`);
    },
  };
}

/** Rounded up to thousandths and written the canonical way, as the API server does. */
export const quantity: Shape = {
  read(value, at, { refuse }) {
    const expected = "a quantity of zero or more, such as 100m, 2 or 512Mi";
    if (typeof value !== "string" && typeof value !== "number") return refuse(at, mismatch(value, expected));
    const amount = tryParseQuantity(String(value).trim());
    if (!amount || amount.nanos < 0n) return refuse(at, `must be ${expected}, not ${quoted(String(value))}`);
    return formatQuantity({ ...amount, nanos: ((amount.nanos + 999_999n) / 1_000_000n) * 1_000_000n });
  },
};

export function listOf(item: Shape): Shape {
  return {
    read(value, at, report) {
      if (!Array.isArray(value)) return report.refuse(at, mismatch(value, "a list"));
      return value.length === 0 ? undefined : value.map((each, index) => item.read(each, [...at, index], report));
    },
  };
}

export function mapOf(key: Shape, item: Shape): Shape {
  return {
    read(value, at, report) {
      if (!isRecord(value)) return report.refuse(at, mismatch(value, "a map"));
      const entries = Object.entries(value).map(([name, each]) => {
        key.read(name, [...at, name], report);
        return [name, item.read(each ?? "", [...at, name], report)];
      });
      return Object.fromEntries(entries);
    },
  };
}

/** As in Go, a field that is null or empty text counts as left out. */
export function object(fields: Fields): Shape {
  return {
    read(value, at, report) {
      if (!isRecord(value)) return report.refuse(at, mismatch(value, "a map"));
      for (const name of Object.keys(value)) {
        if (Object.hasOwn(fields, name)) continue;
        report.note([...at, name], `is not a known field and is ignored${spellingHint(name, Object.keys(fields))}`);
      }
      const entries = Object.entries(fields).map(([name, shape]) => {
        const given = value[name] ?? "";
        const read = given === "" ? undefined : shape.read(given, [...at, name], report);
        const isAbsent = given === "" || (Array.isArray(given) && given.length === 0);
        return [name, isAbsent ? shape.absent?.([...at, name], report) : read];
      });
      return Object.fromEntries(entries.filter(([, read]) => read !== undefined));
    },
  };
}

/** A map that holds exactly one of `choices`, beside any of `others`. With `implied`, it may hold none. */
export function union(choices: Fields, others: Fields = {}, implied?: object): Shape {
  const whole = object({ ...others, ...choices });
  return {
    read(value, at, report) {
      const read = whole.read(value, at, report);
      if (!isRecord(value) || !isRecord(read)) return undefined;
      const chosen = Object.keys(choices).filter((name) => (value[name] ?? "") !== "");
      if (chosen.length === 1) return read;
      if (chosen.length > 1) return report.refuse(at, `must have only one of ${chosen.join(", ")}`);
      return implied
        ? { ...read, ...implied }
        : report.refuse(at, `must have one of ${Object.keys(choices).join(", ")}`);
    },
  };
}

export function required(shape: Shape): Shape {
  return { ...shape, absent: (at, { refuse }) => refuse(at, "is required") };
}

export function orElse(shape: Shape, fallback: unknown): Shape {
  return { ...shape, absent: () => fallback };
}

/** A count for which zero asks for the default. */
export function countOr(fallback: number): Shape {
  return { read: (value, at, report) => int().read(value, at, report) || fallback, absent: () => fallback };
}

export function forbidden(why: string): Shape {
  return {
    read: (value, at, { refuse }) => (Array.isArray(value) && value.length === 0 ? undefined : refuse(at, why)),
  };
}

export function ignored(why: string): Shape {
  return { read: (_, at, { note }) => note(at, `is ignored: ${why}`) };
}

/** For what tools write into every manifest, and means nothing in one. */
export const dropped: Shape = { read: () => undefined };

/** A map that the kubelet only passes on to the mirror pod. */
export const opaque: Shape = {
  read: (value, at, { refuse }) => (isRecord(value) ? value : refuse(at, mismatch(value, "a map"))),
};
