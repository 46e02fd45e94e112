const UNIT_MS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;

/** Milliseconds in a Go duration such as `1m30s`, or undefined if the text is not one. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[+-]/, "");
  if (unsigned === "0") return 0;
  let totalMs = 0;
  let consumed = 0;
  for (const [term, amount, unit = ""] of unsigned.matchAll(TERM)) {
    totalMs += Number(amount) * (UNIT_MS[unit] ?? 0);
    consumed += term.length;
  }
  if (consumed === 0 || consumed !== unsigned.length) return undefined;
  const exactMs = Number(totalMs.toFixed(6));
  return text.startsWith("-") ? 0 - exactMs : exactMs;
}

/** A duration as Go prints it, such as `2m40s`. Messages that tools match on contain these. */
export function formatDuration(durationMs: number): string {
  const trimmed = (value: number, digits: number): number => Number(value.toFixed(digits));
  if (durationMs < 0) return `-${formatDuration(-durationMs)}`;
  if (durationMs === 0) return "0s";
  if (durationMs < 1e-3) return `${trimmed(durationMs * 1e6, 0)}ns`;
  if (durationMs < 1) return `${trimmed(durationMs * 1e3, 3)}µs`;
  if (durationMs < 1000) return `${trimmed(durationMs, 6)}ms`;
  const hours = Math.floor(durationMs / 3_600_000);
  const minutes = Math.floor(durationMs / 60_000) % 60;
  const seconds = `${trimmed((durationMs % 60_000) / 1000, 6)}s`;
  if (hours > 0) return `${hours}h${minutes}m${seconds}`;
  return minutes > 0 ? `${minutes}m${seconds}` : seconds;
}
