import { isRecord } from "@kubelet-ts/kube-model/documents";
import type { ValueType } from "./value-type.ts";

/** What this kubelet does with a setting. Each reason completes "because ...". */
export type Support =
  | { readonly kind: "honoured" }
  /** Setting it gives a warning. */
  | { readonly kind: "ignored"; readonly reason: string }
  /** Any value but the default stops the start, since going on without it would do harm. */
  | { readonly kind: "refused"; readonly reason: string };

export interface Setting<T = unknown> {
  readonly support: Support;
  readonly type: ValueType<T>;
  readonly fallback: T;
  readonly help: string;
  /** Without its dashes. */
  readonly flag: string | undefined;
}

/** Settings, nested as they are in a file. */
export interface Table {
  readonly [key: string]: Setting | Table;
}

/** The values of a table's settings. */
export type Values<Of> = { readonly [Key in keyof Of]: Of[Key] extends Setting<infer T> ? T : Values<Of[Key]> };

/** Declares a setting. The word that an entry starts with says how it is supported. */
export interface Declare {
  <T>(type: ValueType<T>, fallback: NoInfer<T>, help: string, flag?: string): Setting<T>;
  readonly support: Support;
}

function declaring(support: Support): Declare {
  const declare = <T>(type: ValueType<T>, fallback: T, help: string, flag?: string): Setting<T> => ({
    support,
    type,
    fallback,
    help,
    flag,
  });
  return Object.assign(declare, { support });
}

export const honoured = declaring({ kind: "honoured" });
export const ignored = (reason: string): Declare => declaring({ kind: "ignored", reason });
export const refused = (reason: string): Declare => declaring({ kind: "refused", reason });

export function isSetting(entry: Setting | Table): entry is Setting {
  return typeof entry.help === "string";
}

/** Every setting of a table by its dotted key, such as `authentication.webhook.enabled`. */
export function flatten(table: Table, prefix = ""): [string, Setting][] {
  return Object.entries(table).flatMap(([name, entry]): [string, Setting][] =>
    isSetting(entry) ? [[prefix + name, entry]] : flatten(entry, `${prefix}${name}.`),
  );
}

/** An object of a table's shape, with a value for each setting. */
export function fill(
  table: Table,
  valueOf: (key: string, setting: Setting) => unknown,
  prefix = "",
): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(table).map(([name, entry]) => [
      name,
      isSetting(entry) ? valueOf(prefix + name, entry) : fill(entry, valueOf, `${prefix}${name}.`),
    ]),
  );
}

export function valueAt(values: object, key: string): unknown {
  return key.split(".").reduce<unknown>((parent, name) => (isRecord(parent) ? parent[name] : undefined), values);
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
