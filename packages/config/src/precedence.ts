import { isRecord } from "@kubelet-ts/kube-model/documents";
import { DEFAULT_EVICTION_HARD } from "./eviction-settings.ts";
import type { Assignment, Layer } from "./settings.ts";

export interface Layers {
  readonly file: Layer;
  /** Drop-ins in order, then the file of our own settings. */
  readonly patches: readonly Layer[];
  readonly flags: Layer;
}

/** Maps are merged key by key, and null removes a key. Anything else is replaced. */
function patched(before: unknown, { raw, origin }: Assignment): Assignment {
  if (!isRecord(raw)) return { raw, origin };
  const entries = Object.entries({ ...(isRecord(before) ? before : {}), ...raw });
  return { raw: Object.fromEntries(entries.filter(([, value]) => value !== null)), origin };
}

/** The value that counts for each setting that was given one. */
export function mergeLayers({ file, patches, flags }: Layers): Layer {
  const merged: Layer = new Map([...file].filter(([, { raw }]) => raw !== null));
  for (const [key, assignment] of patches.flatMap((layer) => [...layer])) {
    // A drop-in patches the main file after that got its defaults, and only this map has any.
    const before = merged.get(key)?.raw ?? (key === "evictionHard" ? DEFAULT_EVICTION_HARD : undefined);
    if (assignment.raw === null) merged.delete(key);
    else merged.set(key, patched(before, assignment));
  }

  // Files from before there were two periods meant both by the one.
  const update = merged.get("nodeStatusUpdateFrequency");
  if (update && !merged.has("nodeStatusReportFrequency")) merged.set("nodeStatusReportFrequency", update);
  const pulls = merged.get("maxParallelImagePulls");
  if (pulls && Number(pulls.raw) > 1 && !merged.has("serializeImagePulls")) {
    merged.set("serializeImagePulls", { ...pulls, raw: false });
  }

  for (const [key, assignment] of flags) {
    merged.set(key, key === "featureGates" ? patched(merged.get(key)?.raw, assignment) : assignment);
  }

  const eviction = merged.get("evictionHard");
  if (eviction && merged.get("mergeDefaultEvictionSettings")?.raw === true) {
    merged.set("evictionHard", patched(DEFAULT_EVICTION_HARD, eviction));
  }
  return merged;
}
