import { withTimeout } from "@kubelet-ts/base";
import { nodeReference } from "@kubelet-ts/kube-model";
import { assess, NO_HISTORY, type Assessment } from "./assess.ts";
import { awaitRelease, evict, sampleActivePods } from "./evict.ts";
import type { Context } from "./options.ts";
import { SIGNALS, type Pressure, type Readings } from "./signals.ts";
import { chooseVictim } from "./victim.ts";

/** Looks at some signals once, evicts at most one pod for them, and gives the headroom that it last saw. */
export type Guard = (signal: AbortSignal) => Promise<{ headroom: number; evicted: boolean }>;

const MAX_RECLAIM_MS = 120_000;

/** A runtime on a full disk may well fail or hang, and then a pod has to pay after all. */
async function tryToReclaim({ reclaimDisk, clock, logger }: Context, signal: AbortSignal): Promise<void> {
  try {
    await withTimeout(clock, MAX_RECLAIM_MS, signal, reclaimDisk);
  } catch (error) {
    signal.throwIfAborted();
    logger.error("Could not reclaim disk space", error);
  }
}

export function createGuard(
  context: Context,
  read: (signal: AbortSignal) => Promise<Readings>,
  onPressure: (pressure: readonly Pressure[]) => void,
): Guard {
  const { nodeName, policy, events, clock } = context;
  let history = NO_HISTORY;
  let announced: string | undefined;

  async function look(signal: AbortSignal): Promise<Assessment> {
    const readings = await read(signal);
    const assessment = assess(policy(), readings, history, clock.monotonicMs());
    history = assessment.history;
    onPressure(assessment.pressure);
    return assessment;
  }

  return async (signal) => {
    const { shortages, headroom } = await look(signal);
    const kinds = shortages.map(({ threshold }) => SIGNALS[threshold.signal]);
    const resource = kinds[0]?.resource;
    if (resource && resource !== announced) {
      events.record(nodeReference(nodeName), "Warning", "EvictionThresholdMet", `Attempting to reclaim ${resource}`);
    }
    announced = resource;
    if (!resource) return { headroom, evicted: false };

    const forDisk = kinds.some(({ pressure }) => pressure === "DiskPressure");
    if (forDisk) await tryToReclaim(context, signal);
    const pods = await sampleActivePods(context, forDisk ? 0 : undefined, signal);
    // The shortage may have passed while space was reclaimed and the pods were measured.
    const confirmed = await look(signal);
    const [victim] = confirmed.shortages.flatMap((shortage) => chooseVictim(shortage, pods, policy()) ?? []);
    if (!victim) return { headroom: confirmed.headroom, evicted: false };
    await evict(context, victim);
    await awaitRelease(context, victim, signal);
    return { headroom: confirmed.headroom, evicted: true };
  };
}
