import { isDeepStrictEqual } from "node:util";
import {
  createWatched,
  messageOf,
  runTogether,
  silentLogger,
  sleep,
  systemClock,
  type Service,
  type Watched,
} from "@kubelet-ts/base";
import { discardEvents, type AdmissionCheck } from "@kubelet-ts/kube-model";
import { admitUnderPressure } from "./admit.ts";
import { evict, sampleActivePods } from "./evict.ts";
import { createGuard } from "./guard.ts";
import type { Context, EvictionOptions } from "./options.ts";
import { memoryReadings, nodeReadings, type Pressure } from "./signals.ts";
import { checkStorageLimits, hasStorageLimit } from "./storage-limits.ts";

export interface Eviction extends Service {
  readonly pressure: Watched<readonly Pressure[]>;
  readonly admit: AdmissionCheck;
}

/** No event tells of a filling disk, so these are polls. */
const PERIOD_MS = 10_000;
const MIN_PERIOD_MS = 250;
/** Memory is looked at again before pods that take it this fast could reach a threshold. */
const FASTEST_BYTES_PER_MS = (2 * 2 ** 30) / 1000;

export function createEviction(options: EvictionOptions): Eviction {
  const { clock = systemClock, logger = silentLogger, events = discardEvents, reclaimDisk = async () => {} } = options;
  const { policy, stats, pods, onEviction = () => {} } = options;
  const context: Context = { ...options, clock, logger, events, reclaimDisk, onEviction };
  const pressure = createWatched<readonly Pressure[]>([], isDeepStrictEqual);
  const found: Record<"memory" | "node", readonly Pressure[]> = { memory: [], node: [] };
  const publish = (guard: keyof typeof found) => (conditions: readonly Pressure[]) => {
    found[guard] = conditions;
    pressure.set([...found.memory, ...found.node].toSorted());
  };

  // Memory has a loop of its own, so that it never waits for a disk to be measured or cleared.
  const guardMemory = createGuard(
    context,
    async (signal) => memoryReadings(await stats.sampleMemory(signal), clock.nowMs()),
    publish("memory"),
  );
  const guardNode = createGuard(
    context,
    async (signal) => nodeReadings(await stats.sampleNode(signal), clock.nowMs()),
    publish("node"),
  );

  async function checkMemory(signal: AbortSignal): Promise<number> {
    const { headroom } = await guardMemory(signal);
    return Math.min(Math.max(headroom / FASTEST_BYTES_PER_MS, MIN_PERIOD_MS), PERIOD_MS);
  }

  async function checkNode(signal: AbortSignal): Promise<number> {
    return (await guardNode(signal)).evicted ? MIN_PERIOD_MS : PERIOD_MS;
  }

  async function checkLimits(signal: AbortSignal): Promise<number> {
    if (!policy().storageLimits || !pods.active().some(hasStorageLimit)) return PERIOD_MS;
    for (const usage of await sampleActivePods(context, 2 * PERIOD_MS, signal)) {
      const victim = checkStorageLimits(usage);
      if (victim) await evict(context, victim);
    }
    return PERIOD_MS;
  }

  /** Runs a check for ever. Each run says how long to wait for the next. */
  const repeating = (check: (signal: AbortSignal) => Promise<number>): Service => ({
    async run(signal) {
      let lastFailure: string | undefined;
      for (;;) {
        let pauseMs = PERIOD_MS;
        try {
          pauseMs = await check(signal);
          lastFailure = undefined;
        } catch (error) {
          signal.throwIfAborted();
          if (messageOf(error) !== lastFailure) logger.error("Could not check for node pressure", error);
          lastFailure = messageOf(error);
        }
        await sleep(clock, pauseMs, signal);
      }
    },
  });

  return {
    ...runTogether(...[checkMemory, checkNode, checkLimits].map(repeating)),
    pressure,
    admit: (pod) => admitUnderPressure(pod, pressure.get()),
  };
}
