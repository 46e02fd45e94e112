import type { ObjectMeta } from "./api.ts";

/**
 * Orders the copies of one object: its resourceVersions are revisions of etcd. Zero for no object, and for a version
 * that is not a number.
 */
export function versionOf(object: { readonly metadata?: ObjectMeta } | undefined): bigint {
  const version = object?.metadata?.resourceVersion ?? "";
  return /^\d+$/.test(version) ? BigInt(version) : 0n;
}
