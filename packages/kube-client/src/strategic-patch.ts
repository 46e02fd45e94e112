import { isDeepStrictEqual } from "node:util";

export type Fields = Record<string, unknown>;

/** The lists of a Pod's or Node's status and metadata that the server merges, and the key that it merges them by. */
export const MERGE_KEYS: ReadonlyMap<string, string> = new Map([
  ["conditions", "type"],
  ["addresses", "type"],
  ["podIPs", "ip"],
  ["hostIPs", "ip"],
  ["resourceClaimStatuses", "name"],
  ["ownerReferences", "uid"],
]);

/** These have one writer, and two addresses can have the same type, which a merge would fold into one. */
const REPLACED_LISTS = new Set(["addresses", "podIPs", "hostIPs"]);

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The server leaves out empty lists and null times, so all three spellings of "nothing" are one. */
function normalized(object: object): Fields {
  const isNothing = (value: unknown): boolean => value === null || (Array.isArray(value) && value.length === 0);
  return JSON.parse(JSON.stringify(object, (_, value: unknown) => (isNothing(value) ? undefined : value))) as Fields;
}

function diffKeyedList(field: string, key: string, before: Fields[], after: Fields[]): [string, unknown][] {
  const changed = after.flatMap((item) => {
    const old = before.find((other) => other[key] === item[key]);
    // The whole item is sent, so that it comes out right even if `before` was stale.
    return isDeepStrictEqual(old, item) ? [] : [{ ...item, ...diffFields(old ?? {}, item) }];
  });
  const deleted = before
    .filter((old) => !after.some((item) => item[key] === old[key]))
    .map((old) => ({ [key]: old[key], $patch: "delete" }));
  const entries: [string, unknown[]][] = [
    [`$setElementOrder/${field}`, after.map((item) => ({ [key]: item[key] }))],
    [field, [...changed, ...deleted]],
  ];
  return entries.filter(([, list]) => list.length > 0);
}

function diffField(field: string, before: unknown, after: unknown): [string, unknown][] {
  if (isDeepStrictEqual(before, after)) return [];
  const key = MERGE_KEYS.get(field);
  if (key !== undefined && Array.isArray(after ?? before)) {
    if (!REPLACED_LISTS.has(field))
      return diffKeyedList(field, key, (before ?? []) as Fields[], (after ?? []) as Fields[]);
    if (Array.isArray(after)) return [[field, [...after, { $patch: "replace" }]]];
  }
  if (isFields(after)) return [[field, diffFields(isFields(before) ? before : {}, after)]];
  return [[field, after ?? null]];
}

function diffFields(before: Fields, after: Fields): Fields {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const fields = [...new Set([...was.keys(), ...is.keys()])];
  return Object.fromEntries(fields.flatMap((field) => diffField(field, was.get(field), is.get(field))));
}

/**
 * The strategic merge patch from one object to another, or undefined if they are the same. It knows the lists of
 * Pod and Node statuses: pass `{ status }` or `{ metadata, status }`. Conditions in neither object are left alone.
 */
export function strategicPatch(before: object, after: object): Fields | undefined {
  const patch = diffFields(normalized(before), normalized(after));
  return Object.keys(patch).length > 0 ? patch : undefined;
}
