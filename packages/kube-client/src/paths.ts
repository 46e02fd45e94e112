import { ApiError } from "./api-error.ts";
import type { ApiObject, Resource } from "./resources.ts";

/** Escaping is not enough: the server unescapes a path before it splits it. */
function segment(name: string): string {
  if (name !== "" && name !== "." && name !== ".." && !/[/%]|\p{Surrogate}/u.test(name))
    return encodeURIComponent(name);
  throw new ApiError("BadRequest", `${JSON.stringify(name)} cannot be the name of an API object`, { status: 400 });
}

export function pathOf(
  { apiVersion, plural }: Resource<ApiObject>,
  { namespace, name, subresource }: { namespace?: string; name?: string; subresource?: string },
  query: Readonly<Record<string, string | number | boolean | undefined>> = {},
): string {
  const root = apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
  const segments = [...(namespace ? ["namespaces", namespace] : []), plural, name, subresource];
  const path = [root, ...segments.filter((part) => part !== undefined).map(segment)].join("/");
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) if (value !== undefined) search.set(key, String(value));
  return search.size === 0 ? path : `${path}?${search.toString()}`;
}

/** A field selector for one exact value. */
export function fieldEquals(field: string, value: string): string {
  return `${field}=${value.replace(/[\\,=]/g, "\\$&")}`;
}
