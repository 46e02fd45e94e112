import fc from "fast-check";
import { expect, test } from "vitest";
import { formatCpuList, parseCpuList } from "./cpu-list.ts";

test("reads lists in any order, with spaces and overlaps", () => {
  expect(["", "\n", "8, 0-2,1-3\n"].map(parseCpuList)).toEqual([[], [], [0, 1, 2, 3, 8]]);
  expect(formatCpuList([8, 1, 0, 1, 3])).toBe("0-1,3,8");
});

test.for(["3-1", "1,", "-1", "a", "1-2-3", "1.5", "0-99999999999"])("refuses %j", (text) => {
  expect(parseCpuList(text)).toBeUndefined();
});

test("reads what it writes", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(40)), (ids) => {
      expect(parseCpuList(formatCpuList(ids))).toEqual(ids.toSorted((a, b) => a - b));
    }),
  );
});
