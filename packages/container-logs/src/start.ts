import type { OpenFile } from "@kubelet-ts/host";
import { BLOCK_BYTES, type Stamp } from "./log-files.ts";
import { asByteString, decodeRecords, MAX_RECORD_BYTES, parseRecord } from "./record.ts";
import type { Segment, Segments } from "./segments.ts";

/** Where in a file to begin: at a byte of a plain one, or after some lines of a compressed one. */
interface Place {
  readonly position: number;
  readonly skipLines: number;
}

export interface Start extends Place {
  /** The rotated files to read before the newest file. The place is in the first of all these. */
  readonly older: readonly Stamp[];
}

export const BEGINNING: Place = { position: 0, skipLines: 0 };

/** The lines of a file from the last to the first, each with where it starts. The first is "" after a final newline. */
async function* linesBackwards(file: OpenFile, signal: AbortSignal): AsyncGenerator<{ line: string; start: number }[]> {
  let lineRest = "";
  for (let end = (await file.stat()).size; end > 0; end -= BLOCK_BYTES) {
    signal.throwIfAborted();
    const from = Math.max(0, end - BLOCK_BYTES);
    let start = from;
    const parts = asByteString(await file.read(from, end - from)).split("\n");
    const lines = parts.map((part, index) => {
      const line = { line: index === parts.length - 1 ? part + lineRest : part, start };
      start += part.length + 1;
      return line;
    });
    if (from > 0) lineRest = lines.shift()?.line.slice(0, MAX_RECORD_BYTES) ?? "";
    yield lines.reverse();
  }
}

/** Finds the start of the last lines. Its cost follows their length and not the log's, unless a file is compressed. */
export async function findTail(
  segments: Segments,
  { newest, older }: { newest: Segment; older: readonly Stamp[] },
  tailLines: number,
  signal: AbortSignal,
): Promise<Start> {
  let wanted = tailLines;
  // The log's last record ends a line even if it is partial.
  let atEnd = true;

  async function searchPlain(file: OpenFile): Promise<Place | undefined> {
    let nextStart: number | undefined;
    for await (const lines of linesBackwards(file, signal)) {
      for (const { line, start } of lines) {
        // What follows the last newline is still being written, and is left for the reader.
        const position = nextStart;
        nextStart = start;
        const record = position === undefined ? undefined : parseRecord(line);
        if (position === undefined || !record || (record.partial && !atEnd)) continue;
        if (wanted === 0) return { position, skipLines: 0 };
        wanted -= 1;
        atEnd = false;
      }
    }
    return undefined;
  }

  async function searchCompressed(segment: Segment): Promise<Place | undefined> {
    let lines = 0;
    let endsPartial = false;
    for await (const records of decodeRecords(segments.contentOf(segment))) {
      lines += records.filter(({ partial }) => !partial).length;
      endsPartial = records.at(-1)?.partial ?? false;
    }
    if (endsPartial && atEnd) lines += 1;
    if (lines > wanted) return { position: 0, skipLines: lines - wanted };
    wanted -= lines;
    atEnd &&= lines === 0;
    return undefined;
  }

  const search = (segment: Segment): Promise<Place | undefined> =>
    segment.kind === "compressed" ? searchCompressed(segment) : searchPlain(segment.file);

  const inNewest = await search(newest);
  if (inNewest) return { ...inNewest, older: [] };
  for (const stamp of older.toReversed()) {
    const segment = await segments.openRotated(stamp);
    const place = segment && (await search(segment).finally(() => segment.file.close()));
    if (place) return { ...place, older: older.filter((other) => other >= stamp) };
  }
  return { ...BEGINNING, older };
}
