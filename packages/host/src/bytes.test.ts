import fc from "fast-check";
import { expect, test } from "vitest";
import { chunksOf, decodeText, readAll } from "./bytes.ts";

test("text reads the same in every encoding that has a byte order mark", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (text) => {
      const marked = `\uFEFF${text}`;
      const saved = [Buffer.from(marked), Buffer.from(marked, "utf16le"), Buffer.from(marked, "utf16le").swap16()];
      expect(saved.map(decodeText)).toEqual([text, text, text]);
    }),
  );
});

test("a body is taken up to the limit, and an endless one is refused", async () => {
  function* endless() {
    for (;;) yield Buffer.from("ab");
  }
  expect(await readAll(chunksOf([Buffer.from("ab"), Buffer.from("c")]), 3)).toEqual(Buffer.from("abc"));
  const body = (async function* () {
    yield* endless();
  })();
  await expect(readAll(body, 3)).rejects.toMatchObject({ code: "EFBIG" });
});
