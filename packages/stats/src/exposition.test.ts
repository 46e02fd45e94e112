import fc from "fast-check";
import { expect, test } from "vitest";
import { exposition, gauge, labelText } from "./exposition.ts";

const family = gauge<[string, number | undefined]>("g", "Help.", ([text, value], add) =>
  add(labelText({ l: text }), value),
);

test("any text stays one label's value, on one line", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('"', "\\", "\n", "n", "}", " ", ",", "é", "$&") }), (text) => {
      const [, , line = "", ...rest] = [...exposition([family], [[text, 1]])].join("").split("\n");
      expect(rest).toEqual([""]);
      expect(JSON.parse(/^g\{l=(".*")\} 1$/.exec(line)![1]!)).toBe(text);
    }),
  );
});

test("a figure that is unknown has no series, and a family without series no heading", () => {
  expect([...exposition([family], [["a", undefined]])]).toEqual([]);
});
