import { parseThresholds, type Threshold } from "@kubelet-ts/eviction";
import { failure, type Note } from "./finding.ts";
import type { DoctorSettings } from "./options.ts";

export interface Floor {
  /** Such as `evictionHard nodefs.available`. */
  readonly name: string;
  readonly isHard: boolean;
  readonly units: number;
  /** Its `evictionMinimumReclaim`. */
  readonly reclaimUnits: number;
}

/** The eviction thresholds of one signal, hard before soft. Ones that make no sense are the config check's to report. */
export function floorsOf(settings: DoctorSettings, wanted: Threshold["signal"], capacity: number): Floor[] {
  const unitsOf = (amount?: Threshold["amount"]): number =>
    amount?.kind === "share" ? Math.floor(amount.share * capacity) : (amount?.units ?? 0);
  try {
    return parseThresholds(settings)
      .filter(({ signal }) => signal === wanted)
      .map(({ setting, signal, amount, graceMs, minReclaim }) => ({
        name: `${setting} ${signal}`,
        isHard: graceMs === undefined,
        units: unitsOf(amount),
        reclaimUnits: unitsOf(minReclaim),
      }));
  } catch {
    return [];
  }
}

/** The agent does not start with a threshold that even an empty machine would meet. `shown` is the capacity in words. */
export function impossibleFloors(
  settings: DoctorSettings,
  signal: Threshold["signal"],
  capacity: number,
  shown: string,
): Note[] {
  return floorsOf(settings, signal, capacity)
    .filter(({ units, reclaimUnits }) => units + reclaimUnits > capacity)
    .map(({ name, units }) => {
      const claim = units > capacity ? name : `${name} plus its evictionMinimumReclaim`;
      return failure(`${claim} is more than ${shown}, so the agent would not start`, "Lower it.");
    });
}

export function formatBytes(bytes: number): string {
  const power = [4, 3, 2, 1].find((each) => bytes >= 1024 ** each) ?? 0;
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}
