import { parseTime } from "@kubelet-ts/base";
import { badParameter, integerParameter, parseInteger, switchParameter } from "./query.ts";
import { Refusal } from "./responses.ts";

export interface LogQuery {
  readonly follow: boolean;
  readonly timestamps: boolean;
  readonly tailLines?: number;
  /** Milliseconds since the epoch. */
  readonly sinceMs?: number;
  readonly limitBytes?: number;
  /** Both if it is not set. */
  readonly stream?: "stdout" | "stderr";
}

function tailLinesOf(query: URLSearchParams): number | undefined {
  // `tail` is the older spelling.
  const tail = query.get("tail");
  if (!tail) return integerParameter(query, "tailLines", 0);
  return tail === "all" ? undefined : parseInteger("tail", tail, 0);
}

function sinceMsOf(query: URLSearchParams, nowMs: number): number | undefined {
  const seconds = integerParameter(query, "sinceSeconds", 1);
  const time = query.get("sinceTime");
  if (!time) return seconds === undefined ? undefined : nowMs - seconds * 1000;
  if (seconds !== undefined) throw new Refusal(400, 'give only one of the parameters "sinceSeconds" and "sinceTime"');
  const sinceMs = parseTime(time);
  if (sinceMs === undefined) throw badParameter("sinceTime", time, "an RFC 3339 time, such as 2025-01-31T12:00:00Z");
  return sinceMs;
}

function streamOf(query: URLSearchParams): LogQuery["stream"] {
  const stream = query.get("stream") ?? "All";
  if (stream === "All") return undefined;
  if (stream === "Stdout" || stream === "Stderr") return stream === "Stdout" ? "stdout" : "stderr";
  throw badParameter("stream", stream, "All, Stdout or Stderr");
}

export function parseLogQuery(query: URLSearchParams, nowMs: number): LogQuery {
  const tailLines = tailLinesOf(query);
  const stream = streamOf(query);
  if (stream !== undefined && tailLines !== undefined) {
    throw new Refusal(400, 'the parameter "tailLines" cannot be given with a "stream" other than All');
  }
  return {
    follow: switchParameter(query, "follow"),
    timestamps: switchParameter(query, "timestamps"),
    tailLines,
    sinceMs: sinceMsOf(query, nowMs),
    limitBytes: integerParameter(query, "limitBytes", 1),
    stream,
  };
}
