import { KubeletError, parseDuration } from "@kubelet-ts/base";
import { formatWholeUnits, tryParseQuantity, wholeUnits } from "@kubelet-ts/kube-model";
import { isSignal, SIGNALS, type Readings, type Signal } from "./signals.ts";

type BySignal = Readonly<Record<string, string>>;

/** The kubelet's settings of these names, such as `{ evictionHard: { "memory.available": "100Mi" } }`. */
export interface ThresholdSettings {
  evictionHard?: BySignal;
  evictionSoft?: BySignal;
  evictionSoftGracePeriod?: BySignal;
  evictionMinimumReclaim?: BySignal;
  /** Pods are held to the node's allocatable memory, so the hard memory threshold applies to that too. */
  enforceAllocatable?: boolean;
}

export type Amount =
  | { readonly kind: "units"; readonly units: number }
  | { readonly kind: "share"; readonly share: number };

export interface Threshold {
  readonly signal: Signal;
  readonly amount: Amount;
  /** The setting that declares it. One that follows from another threshold has none. */
  readonly setting?: string;
  /** How long a soft threshold must be met before it acts. A hard one has none. */
  readonly graceMs?: number;
  /** Once met, it stays met until this much more is free. */
  readonly minReclaim?: Amount;
}

export function unitsOf(amount: Amount | undefined, capacity: number): number {
  if (!amount) return 0;
  return amount.kind === "units" ? amount.units : Math.floor(amount.share * capacity);
}

export const INVALID_THRESHOLD = "INVALID_THRESHOLD";

function invalid(setting: string, signal: string, problem: string): KubeletError {
  return new KubeletError(INVALID_THRESHOLD, `${setting}: ${signal} ${problem}`);
}

function amountOf(setting: string, signal: string, text: string): Amount {
  const percent = /^\d+(\.\d+)?%$/.test(text) ? Number.parseFloat(text) : undefined;
  if (percent !== undefined && percent <= 100) return { kind: "share", share: percent / 100 };
  if ((tryParseQuantity(text)?.nanos ?? -1n) >= 0n) return { kind: "units", units: Number(wholeUnits(text)) };
  throw invalid(setting, signal, `is ${JSON.stringify(text)}, and must be a quantity such as 100Mi or a percentage`);
}

function graceOf({ evictionSoftGracePeriod = {} }: ThresholdSettings, signal: Signal): number {
  const graceMs = parseDuration(evictionSoftGracePeriod[signal] ?? "");
  if (graceMs !== undefined && graceMs >= 0) return graceMs;
  throw invalid("evictionSoftGracePeriod", signal, "needs a duration such as 90s, since it has a soft threshold");
}

/** Throws, naming the setting, for one that makes no sense. */
export function parseThresholds(settings: ThresholdSettings): Threshold[] {
  const declared = (["evictionHard", "evictionSoft"] as const).flatMap((setting) =>
    Object.entries(settings[setting] ?? {}).flatMap(([signal, text]): Threshold[] => {
      if (!isSignal(signal)) throw invalid(setting, signal, "is not an eviction signal");
      // Both are the customary ways to switch a signal off.
      if (text === "0%" || text === "100%") return [];
      const reclaim = settings.evictionMinimumReclaim?.[signal];
      return [
        {
          signal,
          setting,
          amount: amountOf(setting, signal, text),
          graceMs: setting === "evictionSoft" ? graceOf(settings, signal) : undefined,
          minReclaim: reclaim === undefined ? undefined : amountOf("evictionMinimumReclaim", signal, reclaim),
        },
      ];
    }),
  );
  const ofAllocatable = declared
    .filter(
      ({ signal, graceMs }) => settings.enforceAllocatable && signal === "memory.available" && graceMs === undefined,
    )
    .map((threshold): Threshold => ({ ...threshold, signal: "allocatableMemory.available", setting: undefined }));
  return [...declared, ...ofAllocatable];
}

/** Throws for a threshold that an empty machine would meet, since it would evict every pod. */
export function requireAttainable({ signal, setting, amount, minReclaim }: Threshold, capacity: number): void {
  const [units, reclaim] = [unitsOf(amount, capacity), unitsOf(minReclaim, capacity)];
  if (setting === undefined || units + reclaim <= capacity) return;
  const claim =
    shown(signal, units) + (units > capacity ? "" : ` plus evictionMinimumReclaim ${shown(signal, reclaim)}`);
  throw invalid(setting, signal, `is ${claim}, which is more than the machine's ${shown(signal, capacity)}`);
}

/** An amount of a signal's resource, as a quantity. */
export function shown(signal: Signal, units: number): string {
  const { resource } = SIGNALS[signal];
  return formatWholeUnits(
    BigInt(Math.round(units)),
    resource === "inodes" || resource === "pids" ? "decimal" : "binary",
  );
}

/** Kubernetes accepts a setting for `containerfs`, and gives it no effect. */
export function isIgnored({ signal, setting }: Threshold): boolean {
  return setting !== undefined && signal.startsWith("containerfs.");
}

/** The thresholds in force. Writable layers on a disk with neither images nor the kubelet's folder get nodefs's. */
export function withContainerFs(declared: readonly Threshold[], readings: Readings): Threshold[] {
  const thresholds = declared.filter((threshold) => !isIgnored(threshold));
  const inherited = thresholds.flatMap((threshold): Threshold[] => {
    const signal = threshold.signal.replace(/^nodefs\./, "containerfs.");
    if (!isSignal(signal) || thresholds.some((other) => other.signal === signal)) return [];
    const holds = readings.get(signal)?.holds;
    return holds && !holds.images && !holds.logsAndVolumes ? [{ ...threshold, signal, setting: undefined }] : [];
  });
  return [...thresholds, ...inherited];
}
