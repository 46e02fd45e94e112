export const UNKNOWN = "–";

/** Three figures at most. */
function figures(value: number): string {
  return String(value >= 100 ? Math.round(value) : Number(value.toPrecision(value >= 1 ? 3 : 2)));
}

function scaled(value: number, base: number, units: readonly string[]): string {
  if (!Number.isFinite(value)) return UNKNOWN;
  const power = Math.max(
    0,
    units.findLastIndex((_, index) => value >= base ** index),
  );
  return `${figures(value / base ** power)}${units[power]}`;
}

export const bytes = (value: number): string => scaled(value, 1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB"]);
export const count = (value: number): string => scaled(value, 1000, ["", "k", "M", "G", "T"]);
export const bytesPerSecond = (value: number): string => (Number.isFinite(value) ? `${bytes(value)}/s` : UNKNOWN);

/** In millicores below one core, as a pod's resources are written. */
export function cores(value: number): string {
  if (!Number.isFinite(value)) return UNKNOWN;
  return value >= 0.9995
    ? `${figures(value)} ${figures(value) === "1" ? "core" : "cores"}`
    : `${Math.round(value * 1000)}m`;
}

/** The least round number, in units that step by `base`, that is at or above the value. */
export function roundedUp(value: number, base: 1000 | 1024): number {
  const unit = base ** Math.floor(Math.log(value) / Math.log(base));
  const steps = base === 1024 ? [1, 2, 4, 8, 16, 32, 64, 128, 256, 512] : [1, 2, 5, 10, 20, 50, 100, 200, 500];
  return unit * (steps.find((step) => step * unit >= value) ?? base);
}
