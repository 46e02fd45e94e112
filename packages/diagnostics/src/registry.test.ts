import fc from "fast-check";
import { expect, test } from "vitest";
import { createRegistry, formatBound } from "./registry.ts";

const samplesOf = (text: string) => text.split("\n").filter((line) => line && !line.startsWith("#"));

test("a family without labels starts at zero, and one with labels is hidden until it has a series", () => {
  const registry = createRegistry();
  registry.counter("plain_total", "Plain.");
  const labelled = registry.counter("labelled_total", "Labelled.", ["kind"]);
  const atFirst = "# HELP plain_total Plain.\n# TYPE plain_total counter\nplain_total 0\n";
  expect(registry.render()).toBe(atFirst);
  labelled.add(["a"], 2);
  expect(registry.render()).toContain('labelled_total{kind="a"} 2\n');
  labelled.drop(["a"]);
  expect(registry.render()).toBe(atFirst);
});

test("each bucket counts the values up to and including its bound", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(12)), (values) => {
      const registry = createRegistry();
      const histogram = registry.histogram("h", "H.", [], [1, 5, 10]);
      for (const value of values) histogram.observe([], value);
      expect(samplesOf(registry.render())).toEqual([
        ...[1, 5, 10].map((bound) => `h_bucket{le="${bound}"} ${values.filter((value) => value <= bound).length}`),
        `h_bucket{le="+Inf"} ${values.length}`,
        `h_sum ${values.reduce((sum, value) => sum + value, 0)}`,
        `h_count ${values.length}`,
      ]);
    }),
  );
});

test("a label's value cannot end its quotes or its line", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", '"', "\\", "\n", "n", "}", "é") }), (value) => {
      const registry = createRegistry();
      registry.gauge("g", "G.", ["label"], () => [[[value], 1]]);
      expect(samplesOf(registry.render())).toEqual([`g{label=${JSON.stringify(value)}} 1`]);
    }),
  );
});

test("no two lines have the same labels, whatever the values hold", () => {
  const registry = createRegistry();
  const counter = registry.counter("c", "C.", ["name", "kind"]);
  for (const kind of ["x", "y"]) counter.add(["a\0b", kind]);
  expect(samplesOf(registry.render())).toEqual(['c{name="a\uFFFDb",kind="x"} 1', 'c{name="a\uFFFDb",kind="y"} 1']);
});

test("series past the limit are counted together", () => {
  const registry = createRegistry(2);
  const counter = registry.counter("c", "C.", ["name"]);
  for (const name of ["a", "b", "c", "d", "a"]) counter.add([name]);
  expect(samplesOf(registry.render())).toEqual(['c{name="a"} 2', 'c{name="b"} 1', 'c{name="other"} 2']);
});

test("bounds are written as Go writes them", () => {
  const written = ["5e-06", "0.0001", "0.5", "262144", "1.048576e+06", "1.6777216e+07"];
  expect(written.map(Number).map(formatBound)).toEqual(written);
});
