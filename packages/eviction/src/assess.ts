import { SIGNALS, type Pressure, type Reading, type Readings, type Signal } from "./signals.ts";
import { unitsOf, type Threshold } from "./thresholds.ts";

export interface EvictionPolicy {
  readonly thresholds: readonly Threshold[];
  /** How long a pressure condition outlasts its cause, so that the scheduler does not see it flap. */
  readonly transitionPeriodMs: number;
  /** The longest grace period that a soft threshold gives. */
  readonly maxPodGraceSeconds: number;
  /** Whether pods are held to their own limits on ephemeral storage. */
  readonly storageLimits: boolean;
}

/** What one look passes on to the next. Times are monotonic. */
export interface History {
  readonly metSinceMs: ReadonlyMap<string, number>;
  readonly lastMetMs: ReadonlyMap<Pressure, number>;
}

export const NO_HISTORY: History = { metSinceMs: new Map(), lastMetMs: new Map() };

export interface Shortage {
  readonly threshold: Threshold;
  readonly reading: Reading;
}

/** How a signal stands against the nearest of its thresholds. */
export interface Margin {
  /** It is negative once the threshold is met. */
  readonly left: number;
  /** The most that can be in use without meeting it. */
  readonly maxUse: number;
}

export interface Assessment {
  readonly history: History;
  readonly pressure: readonly Pressure[];
  /** The thresholds that call for an eviction now, hard ones first. */
  readonly shortages: readonly Shortage[];
  readonly margins: ReadonlyMap<Signal, Margin>;
}

/** The policy of node pressure. Pure. */
export function assess(
  policy: Pick<EvictionPolicy, "thresholds" | "transitionPeriodMs">,
  readings: Readings,
  before: History,
  nowMs: number,
): Assessment {
  const metSinceMs = new Map<string, number>();
  const lastMetMs = new Map([...before.lastMetMs].filter(([, atMs]) => nowMs - atMs < policy.transitionPeriodMs));
  const shortages: Shortage[] = [];
  const margins = new Map<Signal, Margin>();

  for (const threshold of policy.thresholds) {
    const { signal, amount, graceMs, minReclaim } = threshold;
    const reading = readings.get(signal);
    if (!reading) continue;
    const key = `${signal} ${graceMs === undefined ? "hard" : "soft"}`;
    const sinceMs = before.metSinceMs.get(key);
    const isDue = (startMs: number): boolean => nowMs - startMs >= (graceMs ?? 0);
    const reclaiming = sinceMs !== undefined && isDue(sinceMs) ? unitsOf(minReclaim, reading.capacity) : 0;
    const keptFree = unitsOf(amount, reading.capacity) + reclaiming;
    const left = reading.available - keptFree;
    if (left < (margins.get(signal)?.left ?? Infinity))
      margins.set(signal, { left, maxUse: reading.capacity - keptFree });
    if (left >= 0) continue;
    metSinceMs.set(key, sinceMs ?? nowMs);
    lastMetMs.set(SIGNALS[signal].pressure, nowMs);
    if (isDue(sinceMs ?? nowMs)) shortages.push({ threshold, reading });
  }

  const isSoft = ({ threshold }: Shortage): number => Number(threshold.graceMs !== undefined);
  return {
    history: { metSinceMs, lastMetMs },
    pressure: [...lastMetMs.keys()],
    shortages: shortages.toSorted((a, b) => isSoft(a) - isSoft(b)),
    margins,
  };
}
