import { ApiError, errorOfRefusal, type Refusal } from "./api-error.ts";
import type { ApiResponse } from "./transport.ts";

const NEWLINE = 0x0a;
const MAX_QUOTED_LENGTH = 200;

function tooLarge(maxBytes: number): ApiError {
  return new ApiError("BadReply", `the API server's reply is larger than the limit of ${maxBytes} bytes`);
}

export async function readText(body: AsyncIterable<Uint8Array>, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** A last line with no newline was cut short, and is dropped. */
export async function* readLines(body: AsyncIterable<Uint8Array>, maxLineBytes: number): AsyncGenerator<string> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      size += end - start;
      if (size > maxLineBytes) throw tooLarge(maxLineBytes);
      pieces.push(chunk.subarray(start, end));
      start = end + 1;
      if (newline < 0 || size === 0) continue;
      size = 0;
      yield Buffer.concat(pieces.splice(0)).toString();
    }
  }
}

function tryParseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The error quotes nothing, since the text may be part of a Secret. */
export function parseReply<T>(text: string): T {
  const value = tryParseObject(text);
  if (value) return value as T;
  throw new ApiError("BadReply", "the reply is not a JSON object; is this address an API server's?");
}

export function errorOfReply({ status, retryAfter = "" }: ApiResponse, text: string): ApiError {
  const body: Refusal & { kind?: string } = tryParseObject(text) ?? {};
  const refusal: Refusal =
    body.kind === "Status"
      ? body
      : { message: `the API server answered ${status}: ${text.trim().slice(0, MAX_QUOTED_LENGTH)}` };
  const details = /^\d+$/.test(retryAfter) ? { retryAfterSeconds: Number(retryAfter) } : refusal.details;
  return errorOfRefusal({ ...refusal, code: status, details });
}
