import { pipeline, type Transform } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";

/** The port for compression, whose real form runs on Node's thread pool. */
export interface Gzip {
  compress(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
  decompress(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
}

/** A fault of either side destroys the transform, and so reaches whoever reads it. */
function through(chunks: AsyncIterable<Uint8Array>, transform: Transform): AsyncIterable<Uint8Array> {
  return pipeline(chunks, transform, () => {});
}

export const systemGzip: Gzip = {
  compress: (chunks) => through(chunks, createGzip()),
  decompress: (chunks) => through(chunks, createGunzip({ chunkSize: 64 * 1024 })),
};
