import { isFields, MERGE_KEYS, type Fields } from "../strategic-patch.ts";

const ORDER_PREFIX = "$setElementOrder/";
const SPEC_MERGE_KEYS = ["containers", "initContainers", "ephemeralContainers", "volumes", "env"];

function mergeKeyOf(field: string): string | undefined {
  return SPEC_MERGE_KEYS.includes(field) ? "name" : MERGE_KEYS.get(field);
}

function mergeList(key: string, current: Fields[], patch: Fields[]): Fields[] {
  if (patch.some((item) => item.$patch === "replace")) return patch.filter((item) => !item.$patch);
  const merged = [...current];
  for (const item of patch) {
    const index = merged.findIndex((other) => other[key] === item[key]);
    if (index >= 0 && item.$patch === "delete") merged.splice(index, 1);
    else if (!item.$patch) merged[index < 0 ? merged.length : index] = applyPatch(merged[index], item, "strategic");
  }
  return merged;
}

/** Items that the order does not name keep their places. */
function reorder(key: string, items: Fields[], order: Fields[]): Fields[] {
  const named = order.flatMap((entry) => items.filter((item) => item[key] === entry[key]));
  const isNamed = new Set(named);
  return items.map((item) => (isNamed.has(item) ? (named.shift() ?? item) : item));
}

/** A JSON merge patch, or a strategic one as far as the lists that a node agent and its tests touch. */
export function applyPatch(target: unknown, patch: Fields, type: "strategic" | "merge"): Fields {
  const result = new Map(isFields(target) ? Object.entries(target) : []);
  const listAt = (field: string): Fields[] => (result.get(field) ?? []) as Fields[];
  for (const [field, value] of Object.entries(patch)) {
    const key = type === "strategic" ? mergeKeyOf(field) : undefined;
    if (field.startsWith(ORDER_PREFIX)) continue;
    if (value === null) result.delete(field);
    else if (isFields(value)) result.set(field, applyPatch(result.get(field), value, type));
    else result.set(field, key && Array.isArray(value) ? mergeList(key, listAt(field), value as Fields[]) : value);
  }
  for (const field of result.keys()) {
    const [key, order] = [mergeKeyOf(field), patch[ORDER_PREFIX + field]];
    if (key && order) result.set(field, reorder(key, listAt(field), order as Fields[]));
  }
  return Object.fromEntries(result);
}
