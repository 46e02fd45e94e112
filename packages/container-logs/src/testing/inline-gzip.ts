import { gunzipSync, gzipSync } from "node:zlib";
import { readAll } from "@kubelet-ts/host";
import type { Gzip } from "../gzip.ts";

/** Real gzip without the thread pool, for tests on virtual time. It holds the whole file in memory. */
export const inlineGzip: Gzip = {
  async *compress(chunks) {
    yield gzipSync(await readAll(chunks, Infinity));
  },
  async *decompress(chunks) {
    yield gunzipSync(await readAll(chunks, Infinity));
  },
};
