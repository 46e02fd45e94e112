import { isDeepStrictEqual } from "node:util";
import { runTogether, type Service, type Watched } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import {
  createEviction,
  createOomWatcher,
  parseThresholds,
  type Eviction,
  type EvictionPolicy,
  type Pressure,
} from "@kubelet-ts/eviction";
import { wireGarbage } from "./wire-garbage.ts";
import type { NodeParts } from "./wire-node.ts";
import type { PodParts } from "./wire-pods.ts";
import type { StatsParts } from "./wire-stats.ts";
import type { Wiring } from "./wiring.ts";

export interface PressureParts extends Service {
  readonly pressure: Watched<readonly Pressure[]>;
  readonly headroom: Eviction["headroom"];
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
export function wirePressure(wiring: Wiring, node: NodeParts, pods: PodParts, { load }: StatsParts): PressureParts {
  const { config, live, observers, common } = wiring;
  const garbage = wireGarbage(wiring, node, pods);
  let policy = evictionPolicy(config);
  live.onChange((inForce) => (policy = evictionPolicy(inForce)));
  const eviction = createEviction({
    ...common("eviction"),
    ...observers.eviction,
    policy: () => policy,
    pods: pods.sync,
    podsCgroup: node.cgroups.podsCgroup,
    reclaimDisk: garbage.reclaim,
    stats: {
      sampleMemory: async (signal) => (await load()).sampleMemory(signal),
      sampleNode: async (signal) => (await load()).sampleNode(signal),
      samplePods: async (options, signal) => (await load()).samplePods(options, signal),
    },
  });
  live.addVet(async (wanted, signal) => {
    const next = evictionPolicy(wanted);
    // It asks the runtime, and a stuck one must not hold up a new log level.
    if (!isDeepStrictEqual(next, policy)) await eviction.vet(next, signal);
  });
  pods.admission.add(eviction.admit);
  return {
    ...runTogether(garbage, eviction, createOomWatcher(common("oom-watcher"))),
    pressure: eviction.pressure,
    headroom: eviction.headroom,
  };
}
