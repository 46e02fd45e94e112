import { isDeepStrictEqual } from "node:util";
import { createWatched, runTogether, silentLogger, systemClock, type Service, type Watched } from "@kubelet-ts/base";
import { systemHost } from "@kubelet-ts/host";
import { discardEvents, type AdmissionCheck } from "@kubelet-ts/kube-model";
import { admitUnderPressure } from "./admit.ts";
import type { EvictionPolicy } from "./assess.ts";
import { evict, sampleEvictablePods } from "./evict.ts";
import { createGuard, vetThresholds, type Guard } from "./guard.ts";
import { readHeadroom, type Headroom } from "./headroom.ts";
import { watchMemory } from "./memory-watch.ts";
import type { Context, EvictionOptions } from "./options.ts";
import { MIN_PERIOD_MS, PERIOD_MS, repeating } from "./pacing.ts";
import type { Pressure } from "./signals.ts";
import { checkStorageLimits, hasStorageLimit } from "./storage-limits.ts";

export interface Eviction extends Service {
  readonly pressure: Watched<readonly Pressure[]>;
  readonly admit: AdmissionCheck;
  /** For a policy that is about to come into force: throws if it would evict every pod even from an empty machine. */
  vet(policy: EvictionPolicy, signal: AbortSignal): Promise<void>;
  /** Read now, and acted on by nobody. */
  headroom(signal: AbortSignal): Promise<Headroom[]>;
}

export function createEviction(options: EvictionOptions): Eviction {
  const { host = systemHost, clock = systemClock, logger = silentLogger, events = discardEvents } = options;
  const { policy, pods, podsCgroup = () => undefined, reclaimDisk = async () => {}, onEviction = () => {} } = options;
  const context: Context = { ...options, host, clock, logger, events, podsCgroup, reclaimDisk, onEviction };
  const pressure = createWatched<readonly Pressure[]>([], isDeepStrictEqual);

  const guardAgainst = (condition: Pressure): Guard =>
    createGuard(context, condition, (holds) => {
      const others = pressure.get().filter((other) => other !== condition);
      pressure.set(holds ? [...others, condition].toSorted() : others);
    });

  const polling = (guard: Guard): Service =>
    repeating(context, async (signal) => ((await guard(signal)).outcome === "evicted" ? MIN_PERIOD_MS : PERIOD_MS));

  async function checkLimits(signal: AbortSignal): Promise<number> {
    if (!policy().storageLimits || !pods.evictable().some(hasStorageLimit)) return PERIOD_MS;
    for (const usage of await sampleEvictablePods(context, 2 * PERIOD_MS, signal)) {
      const victim = checkStorageLimits(usage);
      if (victim) await evict(context, victim);
    }
    return PERIOD_MS;
  }

  // Each has a loop of its own, so that memory and process ids never wait for a disk to be measured or cleared.
  const loops = runTogether(
    watchMemory(context, guardAgainst("MemoryPressure")),
    polling(guardAgainst("DiskPressure")),
    polling(guardAgainst("PIDPressure")),
    repeating(context, checkLimits),
  );
  return {
    ...loops,
    pressure,
    admit: (pod) => admitUnderPressure(pod, pressure.get()),
    vet: ({ thresholds }, signal) => vetThresholds(context, thresholds, signal),
    headroom: (signal) => readHeadroom(context, signal),
  };
}
