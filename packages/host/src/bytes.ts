import { KubeletError } from "@kubelet-ts/base";
import type { Connection } from "./network.ts";

/** Text as editors save it: UTF-8, or UTF-16 where a byte order mark says so. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  return new TextDecoder(mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8").decode(bytes);
}

/** Throws `EFBIG` as soon as the body passes the limit. */
export async function readAll(body: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body) {
    length += chunk.length;
    if (length > maxBytes) throw tooLarge("the body", maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function* chunksOf(chunks: readonly Uint8Array[]): AsyncGenerator<Uint8Array> {
  yield* chunks;
}

/** Copies one direction at the reader's pace, and passes its end on. */
export async function pump(from: AsyncIterable<Uint8Array>, to: Connection): Promise<void> {
  for await (const chunk of from) await to.write(chunk);
  to.end();
}

export const DEFAULT_MAX_FILE_BYTES: number = 64 * 2 ** 20;
export const DEFAULT_MAX_OUTPUT_BYTES: number = 2 ** 20;

export function tooLarge(what: string, maxBytes: number): Error {
  return new KubeletError("EFBIG", `${what} is larger than the limit of ${maxBytes} bytes`);
}
