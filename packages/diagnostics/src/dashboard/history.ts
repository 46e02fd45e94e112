import type { Activity } from "@kubelet-ts/stats";

export const MEASURES = [
  "cpuCores",
  "memoryBytes",
  "receivedBytesPerSecond",
  "sentBytesPerSecond",
  "readBytesPerSecond",
  "writtenBytesPerSecond",
] as const;

export type Measure = (typeof MEASURES)[number];

/** Columns of equal length, oldest first. What is unknown is NaN, which JSON writes as null. */
export type History = Readonly<Record<Measure | "atMs", readonly number[]>>;

export interface Track {
  readonly history: History;
  add(activity: Activity): void;
}

export const HISTORY_MS = 300_000;
/** Samples that lie further apart were not taken in one look. No rate is claimed between them, and no line drawn. */
export const MAX_GAP_MS = 15_000;

export function createTrack(): Track {
  const history: Record<keyof History, number[]> = {
    atMs: [],
    cpuCores: [],
    memoryBytes: [],
    receivedBytesPerSecond: [],
    sentBytesPerSecond: [],
    readBytesPerSecond: [],
    writtenBytesPerSecond: [],
  };
  let last: Activity | undefined;

  return {
    history,
    add(now) {
      const gapMs = now.atMs - (last?.atMs ?? -Infinity);
      const rateOf = (counter: keyof Activity): number => {
        const growth = (now[counter] ?? NaN) - (last?.[counter] ?? NaN);
        // A counter that has shrunk belongs to a new instance.
        return growth >= 0 && gapMs > 0 && gapMs <= MAX_GAP_MS ? (growth * 1000) / gapMs : NaN;
      };
      // All of it is outdated if the clock was set back.
      const kept = gapMs > 0 ? history.atMs.findIndex((atMs) => now.atMs - atMs <= HISTORY_MS) : -1;
      for (const column of Object.values(history)) column.splice(0, kept < 0 ? Infinity : kept);
      history.atMs.push(now.atMs);
      history.cpuCores.push(Number(rateOf("cpuSeconds").toFixed(5)));
      history.memoryBytes.push(now.workingSetBytes ?? NaN);
      history.receivedBytesPerSecond.push(Math.round(rateOf("receivedBytes")));
      history.sentBytesPerSecond.push(Math.round(rateOf("sentBytes")));
      history.readBytesPerSecond.push(Math.round(rateOf("readBytes")));
      history.writtenBytesPerSecond.push(Math.round(rateOf("writtenBytes")));
      last = now;
    },
  };
}

export const NO_HISTORY: History = createTrack().history;

export function latestOf(history: History, measure: Measure): number {
  return history[measure].at(-1) ?? NaN;
}
