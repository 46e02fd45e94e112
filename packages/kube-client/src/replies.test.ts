import fc from "fast-check";
import { expect, test } from "vitest";
import { errorOfReply, readLines } from "./replies.ts";

async function linesOf(chunks, maxBytes = 1000) {
  const lines = [];
  const body = (async function* () {
    yield* chunks;
  })();
  for await (const line of readLines(body, maxBytes)) lines.push(line);
  return lines;
}

test("lines come out the same wherever the bytes are cut, even inside a character", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "😀", "{"), minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.array(fc.nat(100)), async (lines, cuts) => {
      const bytes = Buffer.from(`${lines.map((text) => `${text}\n\n`).join("")}cut short`);
      const edges = [0, ...cuts.toSorted((a, b) => a - b)];
      expect(await linesOf(edges.map((edge, index) => bytes.subarray(edge, edges[index + 1])))).toEqual(lines);
    }),
  );
});

test("the limit is on each line and not on the stream", async () => {
  expect(await linesOf([Buffer.from("1234\n".repeat(9))], 4)).toHaveLength(9);
  await expect(linesOf([Buffer.from("123"), Buffer.from("45")], 4)).rejects.toMatchObject({ code: "BadReply" });
});

test("the time to stay away comes from the header, or else from the Status", () => {
  const text = JSON.stringify({ kind: "Status", details: { retryAfterSeconds: 3 } });
  expect(errorOfReply({ status: 429, retryAfter: "2" }, text).retryAfterMs).toBe(2000);
  expect(errorOfReply({ status: 429 }, text).retryAfterMs).toBe(3000);
});
