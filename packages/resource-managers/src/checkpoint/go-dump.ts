/**
 * A Go value as the Go kubelet prints it before hashing. Only the top value and the fields of structs show their type,
 * so those are `typed`, and the rest is plain text: `struct({ Nodes: typed("[]int", slice(["0", "1"])) })`.
 */
export type GoText = string;

const NIL = "<nil>";

export const typed = (type: string, value: GoText | number | bigint | boolean): GoText => `(${type})${value}`;

export const struct = (fields: Readonly<Record<string, GoText>>): GoText =>
  `{${Object.entries(fields)
    .map(([name, value]) => `${name}:${value}`)
    .join(" ")}}`;

/** A pointer that is an element of a map or slice. Elsewhere the star is part of the type. */
export const pointer = (value: GoText): GoText => `<*>${value}`;

/** JSON's `null` is Go's nil, which is not the same as empty. */
export const slice = (items: readonly (GoText | number)[] | null): GoText => (items ? `[${items.join(" ")}]` : NIL);

type Key = string | number;

const byKey = ([a]: readonly [Key, GoText], [b]: readonly [Key, GoText]): number =>
  typeof a === "number" && typeof b === "number" ? a - b : Buffer.compare(Buffer.from(`${a}`), Buffer.from(`${b}`));

/** The keys of a Go map of integers must be given as numbers, since they are sorted as such. */
export function map(entries: Iterable<readonly [Key, GoText]> | null): GoText {
  if (!entries) return NIL;
  const pairs = [...entries].toSorted(byKey).map(([key, value]) => `${key}:${value}`);
  return `map[${pairs.join(" ")}]`;
}

/** FNV-1a, in 32 bits. */
export function checksum(dump: GoText): number {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(dump)) hash = Math.imul(hash ^ byte, 0x01000193);
  return hash >>> 0;
}
