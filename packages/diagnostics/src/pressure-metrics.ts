import type { Observers } from "./observers.ts";
import type { Registry } from "./registry.ts";

export function recordEvictions(registry: Registry): Observers["eviction"] {
  const evictions = registry.counter("kubelet_evictions", "Pods that the node evicted.", ["eviction_signal"]);
  return { onEviction: ({ cause }) => evictions.add([cause]) };
}

export function recordImageRemovals(registry: Registry): Observers["imageGc"] {
  const removals = registry.counter("kubelet_image_garbage_collected_total", "Unused images removed.", ["reason"]);
  return { onRemoval: ({ reason }) => removals.add([reason]) };
}
