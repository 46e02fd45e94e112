import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLogQuery } from "./log-query.ts";

const parse = (query: string | Record<string, string>) => parseLogQuery(new URLSearchParams(query), 60_000);

test.each([
  ["", { follow: false, timestamps: false }],
  ["follow=true&timestamps=1", { follow: true, timestamps: true }],
  ["follow=False&timestamps=0", { follow: false, timestamps: false }],
  ["tailLines=0&limitBytes=9223372036854775807", { tailLines: 0, limitBytes: 2 ** 63 }],
  ["tail=3&tailLines=9", { tailLines: 3 }],
  ["tail=all&tailLines=9", { tailLines: undefined }],
  ["sinceSeconds=10", { sinceMs: 50_000 }],
  ["sinceTime=1970-01-01T01:00:01%2B01:00", { sinceMs: 1000 }],
  ["stream=Stderr", { stream: "stderr" }],
])("%s is understood", (query, expected) => {
  expect(parse(query)).toMatchObject(expected);
});

test.each([
  "tailLines=-1",
  "tailLines=1.5",
  "tailLines=",
  "tail=x",
  "limitBytes=0",
  "sinceSeconds=0",
  "sinceTime=yesterday",
  "sinceSeconds=1&sinceTime=2025-01-01T00:00:00Z",
  "stream=both",
  "stream=Stdout&tailLines=1",
])("%s is refused by name", (query) => {
  expect(() => parse(query)).toThrow(`"${query.split("=")[0]}"`);
});

test("any value gives usable numbers, or a 400 that names its parameter", () => {
  const names = fc.constantFrom("tail", "tailLines", "limitBytes", "sinceSeconds", "sinceTime");
  fc.assert(
    fc.property(names, fc.oneof(fc.string(), fc.double().map(String), fc.bigInt().map(String)), (name, value) => {
      let numbers: (number | undefined)[];
      try {
        const { tailLines, limitBytes, sinceMs } = parse({ [name]: value });
        numbers = [tailLines, limitBytes, sinceMs];
      } catch (error) {
        expect(error).toMatchObject({ status: 400, message: expect.stringContaining(`"${name}"`) });
        return;
      }
      expect(numbers.every((number) => Number.isInteger(number ?? 0))).toBe(true);
    }),
  );
});
