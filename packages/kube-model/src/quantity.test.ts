import fc from "fast-check";
import { expect, test } from "vitest";
import { formatQuantity, milliUnits, parseQuantity, tryParseQuantity, wholeUnits } from "./quantity.ts";

test.each([
  ["0.1", "100m"],
  ["1000m", "1"],
  ["1.5Gi", "1536Mi"],
  ["0.5Ki", "512"],
  ["1024", "1024"],
  ["12000k", "12M"],
  ["1e3", "1e3"],
  ["15e2", "1500"],
  ["1E", "1E"],
  ["-.5", "-500m"],
  ["0.0000000001", "1n"],
])("%s is written %s", (text, canonical) => {
  expect(formatQuantity(parseQuantity(text))).toBe(canonical);
});

test("arithmetic is exact where floating point is not", () => {
  expect(milliUnits("2.007")).toBe(2007n);
  expect(wholeUnits("9007199254740993")).toBe(9_007_199_254_740_993n);
  expect(wholeUnits("1m")).toBe(1n);
});

test.each(["", ".", "Mi", "1 Mi", "1MB", "1mi", "1K", "1e", "1e-999999999", "0x10"])("%j is refused", (text) => {
  expect(() => parseQuantity(text)).toThrow("is not a quantity");
});

test("an amount of any size can be read, written and read again, as at most 2^63 - 1", () => {
  for (const text of ["8Ei", "1e60", "1e102", "1e999999999", "9".repeat(50), "9".repeat(1_000_000)]) {
    expect(wholeUnits(formatQuantity(parseQuantity(text)))).toBe(2n ** 63n - 1n);
  }
  expect(wholeUnits("0e999999999")).toBe(0n);
});

test("every amount survives a round trip in every format", () => {
  const format = fc.constantFrom("decimal" as const, "binary" as const, "exponent" as const);
  const nanos = fc.tuple(fc.integer(), fc.constantFrom(1n, 10n ** 9n, 2n ** 30n * 10n ** 9n));
  fc.assert(
    fc.property(nanos, format, ([count, unit], format) => {
      const quantity = { nanos: BigInt(count) * unit, format };
      return parseQuantity(formatQuantity(quantity)).nanos === quantity.nanos;
    }),
  );
});

test("no text makes the parser throw", () => {
  const nearlyQuantities = fc.stringMatching(/^[-+]?[0-9.]{0,6}[eEKMGimn]{0,2}[-0-9]{0,3}$/);
  fc.assert(fc.property(nearlyQuantities, (text) => void tryParseQuantity(text)));
});
