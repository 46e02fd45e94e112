import { readAll } from "@kubelet-ts/host";
import { expect, test } from "vitest";
import { systemGzip } from "./gzip.ts";
import { inlineGzip } from "./testing/index.ts";

const DATA = Buffer.from("line\n".repeat(50_000));

async function* chunks(...parts: Uint8Array[]) {
  yield* parts;
}

test.each([
  ["real", systemGzip, inlineGzip],
  ["inline", inlineGzip, systemGzip],
])("what the %s gzip writes, the other reads", async (_, writer, reader) => {
  const restored = await readAll(reader.decompress(writer.compress(chunks(DATA, DATA))), Infinity);
  expect(Buffer.concat([DATA, DATA]).equals(restored)).toBe(true);
});

test.each([systemGzip, inlineGzip])("a fault of the source or in the data reaches the reader", async (gzip) => {
  async function* failing() {
    yield DATA;
    throw new Error("disk gone");
  }
  await expect(readAll(gzip.compress(failing()), Infinity)).rejects.toThrow("disk gone");
  await expect(readAll(gzip.decompress(chunks(DATA)), Infinity)).rejects.toThrow("header");
});
