import { dirname } from "node:path/posix";
import { createWakeup, KubeletError, sleep, type Watched } from "@kubelet-ts/base";
import { blocksOf, tryWatch, type LogPorts } from "./log-files.ts";
import { decodeRecords, type LogRecord } from "./record.ts";
import { render, type LogQuery } from "./render.ts";
import { segmentsOf, type Segment, type Segments } from "./segments.ts";
import { BEGINNING, findTail, type Start } from "./start.ts";

/** One request for one log. */
export interface Reading extends LogPorts {
  readonly logPath: string;
  readonly query: LogQuery;
  /** Whether the container may still write. */
  readonly running: Watched<boolean>;
  readonly signal: AbortSignal;
}

/** A runtime makes the next file, or reports an exit, a moment before its last write to the old file. */
const LAST_WRITE_MS = 50;
/** For what a watch on the folder cannot tell: a log that is a symlink, or a machine that has run out of watches. */
const UNWATCHED_RECHECK_MS = 2000;
/** A watch reports nothing on some filesystems. */
const WATCHED_RECHECK_MS = 60_000;
/** A file's modification time is coarser than the times of its records. */
const MTIME_SLACK_MS = 2000;

/** A compressed file cannot be entered in the middle, so what comes before the position is read and dropped. */
async function* contentFrom(
  segments: Segments,
  segment: Segment,
  position: number,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array, number> {
  if (segment.kind !== "compressed") return yield* blocksOf(segment.file, position, signal);
  let reached = 0;
  for await (const block of segments.contentOf(segment)) {
    if (reached + block.length > position) yield block.subarray(Math.max(0, position - reached));
    reached += block.length;
  }
  return reached;
}

/** Reads on from file to file until the container has stopped. The caller closes the first file. */
async function* follow(
  reading: Reading,
  segments: Segments,
  first: Segment,
  from: number,
): AsyncGenerator<LogRecord[]> {
  const { files, clock, logPath, running, signal } = reading;
  const wakeup = createWakeup(clock);
  const isLink = (await files.lstat(logPath))?.kind === "symlink";
  const cancelWatch = tryWatch(files, dirname(logPath), wakeup.wake);
  const recheckMs = cancelWatch && !isLink ? WATCHED_RECHECK_MS : UNWATCHED_RECHECK_MS;
  const cancels = [running.onChange(wakeup.wake), cancelWatch];
  let segment: Segment | undefined = first;
  let next: Segment | undefined;

  async function* untilSuperseded(current: Segment): AsyncGenerator<Uint8Array> {
    let position = current === first ? from : 0;
    for (;;) {
      position = yield* contentFrom(segments, current, position, signal);
      const stopped = !running.get();
      if (stopped) await sleep(clock, LAST_WRITE_MS, signal);
      next = await segments.openNext(current);
      if (next || stopped) break;
      // `openNext` took time, but a write or a stop during it has left a wake-up behind.
      await wakeup.wait(signal, recheckMs);
    }
    if (current.kind === "compressed") return;
    if (next?.kind === "current") await sleep(clock, LAST_WRITE_MS, signal);
    yield* blocksOf(current.file, position, signal);
  }

  try {
    while (segment) {
      yield* decodeRecords(untilSuperseded(segment));
      if (segment !== first) await segment.file.close();
      [segment, next] = [next, undefined];
    }
  } finally {
    for (const cancel of cancels) cancel?.();
    if (segment !== first) await segment?.file.close();
    await next?.file.close();
  }
}

async function* recordsFrom(
  reading: Reading,
  segments: Segments,
  newest: Segment,
  start: Start,
): AsyncGenerator<LogRecord[]> {
  const { query, signal } = reading;
  const maySkipFiles = query.sinceMs !== undefined && start.skipLines === 0;
  let { position } = start;
  for (const stamp of start.older) {
    const segment = await segments.openRotated(stamp);
    try {
      const tooOld = segment && maySkipFiles && (await segment.file.stat()).mtimeMs + MTIME_SLACK_MS < query.sinceMs;
      if (segment && !tooOld) yield* decodeRecords(contentFrom(segments, segment, position, signal));
    } finally {
      await segment?.file.close();
    }
    position = 0;
  }
  if (query.follow) yield* follow(reading, segments, newest, position);
  else yield* decodeRecords(contentFrom(segments, newest, position, signal));
}

/** Reads only as fast as it is read from, and holds no file open before its first chunk is asked for. */
export async function* readLog(reading: Reading): AsyncGenerator<Uint8Array> {
  const { files, gzip, logPath, query, signal } = reading;
  const segments = segmentsOf(logPath, files, gzip, signal);
  const log = await segments.openNewest();
  if (!log) throw new KubeletError("NO_LOG", `failed to open log file "${logPath}": no such file or directory`);
  try {
    const start =
      query.tailLines === undefined
        ? { ...BEGINNING, older: log.older }
        : await findTail(segments, log, query.tailLines, signal);
    yield* render(recordsFrom(reading, segments, log.newest, start), query, start.skipLines);
  } finally {
    await log.newest.file.close();
  }
}
