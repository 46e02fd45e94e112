import { codeOf } from "@kubelet-ts/base";
import { readAll, type HttpRequest } from "@kubelet-ts/host";
import { Refusal } from "./responses.ts";

/** The only body that means anything is a log level. */
const MAX_BODY_BYTES = 1024;

function tooLong(): Refusal {
  return new Refusal(413, `the body is longer than ${MAX_BODY_BYTES} bytes`, { connection: "close" });
}

/** Reads nothing, so it can come before authentication. */
export function refuseLongBody({ headers }: HttpRequest): void {
  if (Number(headers["content-length"]) > MAX_BODY_BYTES) throw tooLong();
}

export function readBody({ body }: HttpRequest): Promise<Uint8Array> {
  return readAll(body, MAX_BODY_BYTES).catch((error: unknown) => {
    throw codeOf(error) === "EFBIG" ? tooLong() : error;
  });
}
