import fc from "fast-check";
import { expect, test } from "vitest";
import { asBytes, decodeRecords, MAX_RECORD_BYTES, parseRecord, type LogRecord } from "./record.ts";

const TIME = "2025-01-01T00:00:00.123456789Z";

async function decode(text: string, chunkBytes: number) {
  async function* chunks() {
    for (let at = 0; at < text.length; at += chunkBytes) yield asBytes(text.slice(at, at + chunkBytes));
  }
  const records: LogRecord[] = [];
  for await (const batch of decodeRecords(chunks())) records.push(...batch);
  return records;
}

const anyRecord = fc.record({
  time: fc.constantFrom(TIME, "2025-01-01T00:00:00Z", "2025-01-01T02:00:00.5+02:00"),
  stream: fc.constantFrom("stdout", "stderr"),
  partial: fc.boolean(),
  content: fc.uint8Array().map((bytes) => Buffer.from(bytes).toString("latin1").replaceAll("\n", "")),
});

test("records of any bytes survive, however the file is cut into chunks", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyRecord), fc.integer({ min: 1, max: 200 }), async (records, chunkBytes) => {
      const lines = records.map(
        ({ time, stream, partial, content }) => `${time} ${stream} ${partial ? "P" : "F"} ${content}\n`,
      );
      expect(await decode(lines.join(""), chunkBytes)).toEqual(records);
    }),
  );
});

test("a damaged line costs only itself", async () => {
  const noise = fc.oneof(fc.string(), fc.json(), fc.constant("\0\0\0"), fc.constant(`${TIME} stdin F x`));
  await fc.assert(
    fc.asyncProperty(noise, async (line) => {
      const records = await decode(`${TIME} stdout F a\n${line}\n${TIME} stdout F b\n`, 7);
      expect(records.map(({ content }) => content)).toEqual(["a", "b"]);
    }),
  );
});

test("only the first tag says whether a record is partial", () => {
  expect(parseRecord(`${TIME} stdout P:x a`)).toMatchObject({ partial: true, content: "a" });
  expect(parseRecord(`${TIME} stdout F:P  a\r`)).toMatchObject({ partial: false, content: " a\r" });
});

test("Docker's records give the same as the CRI's", async () => {
  const line = (log: string) => Buffer.from(JSON.stringify({ log, stream: "stderr", time: TIME })).toString("latin1");
  const cri = Buffer.from(`${TIME} stderr P é\n${TIME} stderr F b\n`).toString("latin1");
  expect(await decode(`${line("é")}\n${line("b\n")}\n`, 5)).toEqual(await decode(cri, 5));
});

test("a record of any length is handed on whole, in pieces of bounded size", async () => {
  const content = "x".repeat(3.5 * MAX_RECORD_BYTES);
  const pieces = await decode(`${TIME} stdout F ${content}\n`, 65_536);
  expect(pieces.map(({ partial }) => partial)).toEqual([true, true, true, false]);
  expect(pieces.reduce((sum, piece) => sum + piece.content.length, 0)).toBe(content.length);
});

test("a record that was cut short does not end its line", async () => {
  expect(await decode(`${TIME} stdout F ha`, 100)).toMatchObject([{ content: "ha", partial: true }]);
});
