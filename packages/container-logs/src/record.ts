export type LogStream = "stdout" | "stderr";

/** One line of a log file. A runtime splits a long line of output into several, all but the last of them partial. */
export interface LogRecord {
  /** RFC 3339, as the runtime wrote it. */
  readonly time: string;
  readonly stream: LogStream;
  readonly partial: boolean;
  /** One character for each byte, so that any bytes survive, and without the newline. */
  readonly content: string;
}

/** A longer record is handed on in pieces. Runtimes split at 16 KiB unless they are told not to. */
export const MAX_RECORD_BYTES = 1024 * 1024;

const TIME = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)`;
const WHOLE_TIME = new RegExp(`^${TIME}$`);
const CRI_HEADER = new RegExp(`^(${TIME}) (stdout|stderr) ([^ :]*)(?::[^ ]*)? `);

export function asByteString(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
}

export function asBytes(byteString: string): Buffer {
  return Buffer.from(byteString, "latin1");
}

/** cri-dockerd links to Docker's own files, which hold one JSON object a line. */
function parseDockerRecord(line: string): LogRecord | undefined {
  let fields: Partial<Record<string, unknown>>;
  try {
    fields = JSON.parse(asBytes(line).toString()) as typeof fields;
  } catch {
    return undefined;
  }
  const { time, stream, log } = fields;
  if (typeof time !== "string" || !WHOLE_TIME.test(time) || typeof log !== "string") return undefined;
  if (stream !== "stdout" && stream !== "stderr") return undefined;
  const partial = !log.endsWith("\n");
  return { time, stream, partial, content: asByteString(Buffer.from(partial ? log : log.slice(0, -1))) };
}

/** Undefined for a line that is no record, such as the zeros that a power cut leaves. */
export function parseRecord(line: string): LogRecord | undefined {
  if (line.startsWith("{")) return parseDockerRecord(line);
  const match = CRI_HEADER.exec(line);
  if (!match) return undefined;
  const [header, time = "", stream, tag] = match;
  return {
    time,
    stream: stream === "stdout" ? "stdout" : "stderr",
    partial: tag === "P",
    content: line.slice(header.length),
  };
}

/** The records of one file, in batches. How the bytes are cut into chunks makes no difference. */
export async function* decodeRecords(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<LogRecord[]> {
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = asByteString(chunk).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    const records = lines.map(parseRecord).filter((record) => record !== undefined);
    if (unfinished.length > MAX_RECORD_BYTES) {
      const piece = parseRecord(unfinished);
      if (piece) records.push({ ...piece, partial: true });
      // Keeping the header makes the rest a record of its own.
      unfinished = CRI_HEADER.exec(unfinished)?.[0] ?? "";
    }
    if (records.length > 0) yield records;
  }
  const torn = parseRecord(unfinished);
  if (torn) yield [{ ...torn, partial: true }];
}
