import { parseThresholds, type Threshold } from "@kubelet-ts/eviction";
import type { DoctorSettings } from "./options.ts";

export interface Floor {
  /** Such as `evictionHard nodefs.available`. */
  readonly name: string;
  readonly isHard: boolean;
  readonly units: number;
}

/** The eviction thresholds of one signal, hard before soft. Ones that make no sense are the config check's to report. */
export function floorsOf(settings: DoctorSettings, wanted: Threshold["signal"], capacity: number): Floor[] {
  try {
    return parseThresholds(settings)
      .filter(({ signal }) => signal === wanted)
      .map(({ setting, signal, amount, graceMs }) => ({
        name: `${setting} ${signal}`,
        isHard: graceMs === undefined,
        units: amount.kind === "units" ? amount.units : Math.floor(amount.share * capacity),
      }));
  } catch {
    return [];
  }
}

export function formatBytes(bytes: number): string {
  const power = [4, 3, 2, 1].find((each) => bytes >= 1024 ** each) ?? 0;
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}
