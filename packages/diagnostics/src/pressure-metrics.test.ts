import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { recordEvictions, recordImageRemovals } from "./pressure-metrics.ts";
import { createRegistry } from "./registry.ts";

test("evictions are counted by their signal, and removed images by their reason", () => {
  const registry = createRegistry();
  const image = { id: "a", names: [], sizeBytes: 1, needed: false, firstSeenMs: 0, lastUsedMs: 0 };
  recordEvictions(registry).onEviction({ pod: makePod(), cause: "memory.available" });
  recordImageRemovals(registry).onRemoval({ image, reason: "age" });
  expect(registry.render().match(/^kubelet.*/gm)).toEqual([
    'kubelet_evictions{eviction_signal="memory.available"} 1',
    'kubelet_image_garbage_collected_total{reason="age"} 1',
  ]);
});
