import { codeOf } from "@kubelet-ts/base";
import { readAll, type HttpRequest } from "@kubelet-ts/host";
import { Refusal } from "./responses.ts";

/** Enough for a log level. Most routes read no body at all. */
const DEFAULT_MAX_BYTES = 1024;

function tooLong(maxBytes: number): Refusal {
  return new Refusal(413, `the body is longer than ${maxBytes} bytes`, { connection: "close" });
}

/** Reads nothing, so it can come before authentication. */
export function refuseLongBody({ headers }: HttpRequest, maxBytes = DEFAULT_MAX_BYTES): void {
  if (Number(headers["content-length"]) > maxBytes) throw tooLong(maxBytes);
}

export function readBody({ body }: HttpRequest, maxBytes = DEFAULT_MAX_BYTES): Promise<Uint8Array> {
  return readAll(body, maxBytes).catch((error: unknown) => {
    throw codeOf(error) === "EFBIG" ? tooLong(maxBytes) : error;
  });
}
