import { withTimeout } from "@kubelet-ts/base";
import { nodeReference } from "@kubelet-ts/kube-model";
import { assess, NO_HISTORY, type Assessment, type Shortage } from "./assess.ts";
import { awaitRelease, evict, sampleEvictablePods } from "./evict.ts";
import type { Context } from "./options.ts";
import { diskReadings, memoryReadings, pidReadings, SIGNALS, type Pressure, type Readings } from "./signals.ts";
import { isIgnored, requireAttainable, withContainerFs, type Threshold } from "./thresholds.ts";
import { chooseVictim } from "./victim.ts";

/** Looks once at the signals of one condition, and evicts at most one pod for them. */
export type Guard = (
  signal: AbortSignal,
) => Promise<{ margins: Assessment["margins"]; outcome: "calm" | "evicted" | "no-victim" }>;

const MAX_RECLAIM_MS = 120_000;

async function read({ stats, clock }: Context, condition: Pressure, signal: AbortSignal): Promise<Readings> {
  switch (condition) {
    case "MemoryPressure":
      return memoryReadings(await stats.sampleMemory(signal), clock.nowMs());
    case "DiskPressure":
      return diskReadings(await stats.sampleNode(signal), clock.nowMs());
    case "PIDPressure":
      return pidReadings(await stats.sampleNode(signal));
  }
}

/** A runtime on a full disk may well fail or hang, and then a pod has to pay after all. */
async function tryToReclaim(
  { reclaimDisk, clock, logger }: Context,
  shortages: readonly Shortage[],
  signal: AbortSignal,
): Promise<void> {
  const images = shortages.some(({ reading }) => reading.holds?.images);
  try {
    await withTimeout(clock, MAX_RECLAIM_MS, signal, (timed) => reclaimDisk({ images }, timed));
  } catch (error) {
    signal.throwIfAborted();
    logger.error("Could not reclaim disk space", error);
  }
}

/** Throws for a threshold that this machine could never meet. */
export async function vetThresholds(context: Context, all: readonly Threshold[], signal: AbortSignal): Promise<void> {
  for (const condition of new Set(all.map((threshold) => SIGNALS[threshold.signal].pressure))) {
    const readings = await read(context, condition, signal);
    for (const threshold of all) {
      const reading = readings.get(threshold.signal);
      if (reading && !isIgnored(threshold)) requireAttainable(threshold, reading.capacity);
    }
  }
}

export function createGuard(context: Context, condition: Pressure, onLook: (holds: boolean) => void): Guard {
  const { nodeName, policy, events, clock, logger } = context;
  const vetted = new Set<string>();
  let history = NO_HISTORY;
  let announced: string | undefined;

  /** Only at a signal's first reading: an agent that has been running must outlast a capacity that shrinks. */
  function vet(thresholds: readonly Threshold[], readings: Readings): void {
    for (const [signal, { capacity }] of readings) {
      if (vetted.has(signal)) continue;
      vetted.add(signal);
      for (const threshold of thresholds.filter((each) => each.signal === signal)) {
        if (!isIgnored(threshold)) requireAttainable(threshold, capacity);
        else
          logger.warn("A containerfs threshold cannot be set, and is ignored", { setting: threshold.setting, signal });
      }
    }
  }

  async function look(signal: AbortSignal): Promise<Assessment> {
    const { transitionPeriodMs, thresholds: all } = policy();
    const own = all.filter((threshold) => SIGNALS[threshold.signal].pressure === condition);
    const readings: Readings = own.length > 0 ? await read(context, condition, signal) : new Map();
    vet(own, readings);
    const thresholds = withContainerFs(own, readings);
    const assessment = assess({ thresholds, transitionPeriodMs }, readings, history, clock.monotonicMs());
    history = assessment.history;
    onLook(assessment.pressure.includes(condition));
    return assessment;
  }

  return async (signal) => {
    const { shortages, margins } = await look(signal);
    const resource = shortages[0] && SIGNALS[shortages[0].threshold.signal].resource;
    if (resource && resource !== announced) {
      events.record(nodeReference(nodeName), "Warning", "EvictionThresholdMet", `Attempting to reclaim ${resource}`);
    }
    announced = resource;
    if (!resource) return { margins, outcome: "calm" };

    const forDisk = condition === "DiskPressure";
    if (forDisk) await tryToReclaim(context, shortages, signal);
    const pods = await sampleEvictablePods(context, forDisk ? 0 : undefined, signal);
    // The shortage may have passed while space was reclaimed and the pods were measured.
    const confirmed = await look(signal);
    if (confirmed.shortages.length === 0) return { margins: confirmed.margins, outcome: "calm" };
    const [victim] = confirmed.shortages.flatMap((shortage) => chooseVictim(shortage, pods, policy()) ?? []);
    if (!victim) return { margins: confirmed.margins, outcome: "no-victim" };
    await evict(context, victim);
    await awaitRelease(context, victim, signal);
    return { margins: confirmed.margins, outcome: "evicted" };
  };
}
