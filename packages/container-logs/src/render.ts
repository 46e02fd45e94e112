import { parseTime } from "@kubelet-ts/base";
import { asBytes, type LogRecord, type LogStream } from "./record.ts";

/** What to read of a log. With nothing set, it is all that has been written so far. */
export interface LogQuery {
  /** Goes on until the container stops. */
  readonly follow?: boolean;
  /** Counts lines as the container wrote them, however many records each took. */
  readonly tailLines?: number;
  /** Leaves out lines begun before this time, in milliseconds since the epoch. */
  readonly sinceMs?: number;
  readonly timestamps?: boolean;
  /** Cuts the output here, even within a line. */
  readonly limitBytes?: number;
  /** Leaves out the other stream. */
  readonly stream?: LogStream;
}

/** With nine fractional digits, so that the lines are aligned and sort as text. */
function fixedWidthTime(time: string): string {
  const zone = time.endsWith("Z") ? "Z" : time.slice(-6);
  const fraction = time.slice(20, -zone.length);
  return `${time.slice(0, 19)}.${fraction.padEnd(9, "0")}${zone === "+00:00" ? "Z" : zone}`;
}

/** Turns records into the bytes that a client gets, after passing over the first `skipLines` lines. */
export async function* render(
  batches: AsyncIterable<readonly LogRecord[]>,
  { sinceMs, timestamps, stream, limitBytes = Infinity }: LogQuery,
  skipLines: number,
): AsyncGenerator<Uint8Array> {
  let atLineStart = true;
  let tooOld = false;

  function textOf({ time, partial, content }: LogRecord): string {
    const startsLine = atLineStart;
    atLineStart = !partial;
    if (startsLine) tooOld = sinceMs !== undefined && (parseTime(time) ?? 0) < sinceMs;
    if (tooOld) return "";
    return `${timestamps && startsLine ? `${fixedWidthTime(time)} ` : ""}${content}${partial ? "" : "\n"}`;
  }

  let leftLines = skipLines;
  let leftBytes = limitBytes;
  for await (const records of batches) {
    let text = "";
    for (const record of records) {
      if (leftLines > 0) leftLines -= record.partial ? 0 : 1;
      else if (stream === undefined || record.stream === stream) text += textOf(record);
    }
    if (text !== "") yield asBytes(text.slice(0, leftBytes));
    leftBytes -= text.length;
    if (leftBytes <= 0) return;
  }
}
