import { runTogether, type Service, type Watched } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import { createEviction, parseThresholds, type EvictionPolicy, type Pressure } from "@kubelet-ts/eviction";
import { createImageGc } from "@kubelet-ts/image-gc";
import type { PodParts } from "./wire-pods.ts";
import type { StatsParts } from "./wire-stats.ts";
import type { Wiring } from "./wiring.ts";

export interface PressureParts extends Service {
  readonly pressure: Watched<readonly Pressure[]>;
}

function evictionPolicy(config: KubeletConfig): EvictionPolicy {
  return {
    thresholds: parseThresholds({ ...config, enforceAllocatable: config.enforceNodeAllocatable.includes("pods") }),
    transitionPeriodMs: config.evictionPressureTransitionPeriod,
    maxPodGraceSeconds: config.evictionMaxPodGracePeriod,
    storageLimits: config.localStorageCapacityIsolation,
  };
}

/** The parts that keep the node from running out of memory, disk or process ids. */
export function wirePressure(
  { config, ports, observers, common }: Wiring,
  pods: PodParts,
  { load }: StatsParts,
): PressureParts {
  const imageGc = createImageGc({
    ...common("image-gc"),
    ...observers.imageGc,
    cri: ports.cri,
    pods: pods.sync.active,
    policy: () => ({
      highThresholdPercent: config.imageGCHighThresholdPercent,
      lowThresholdPercent: config.imageGCLowThresholdPercent,
      minAgeMs: config.imageMinimumGCAge,
      maxAgeMs: config.imageMaximumGCAge,
    }),
  });
  const policy = evictionPolicy(config);
  const eviction = createEviction({
    ...common("eviction"),
    ...observers.eviction,
    policy: () => policy,
    pods: pods.sync,
    reclaimDisk: (signal) => imageGc.collect({ all: true }, signal),
    stats: {
      sampleMemory: async (signal) => (await load()).sampleMemory(signal),
      sampleNode: async (signal) => (await load()).sampleNode(signal),
      samplePods: async (options, signal) => (await load()).samplePods(options, signal),
    },
  });
  pods.admission.add(eviction.admit);
  return { ...runTogether(imageGc, eviction), pressure: eviction.pressure };
}
