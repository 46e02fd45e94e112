import { expect, test } from "vitest";
import type { FigureName, Subject } from "../figures.ts";
import { renderChart } from "./chart.ts";
import { quantile, rowsOf } from "./rows.ts";
import { renderTable } from "./table.ts";

const samples = (figure: FigureName, subject: Subject, ...values: number[]) =>
  values.map((value) => ({ figure, subject, value }));

test.each([
  [[7], 0.9, 7],
  [[30, 10, 200], 0.5, 30],
  [[10, 20], 0.5, 15],
  [[0, 10], 1, 10],
])("of %j, the quantile %d is %d", (values, share, expected) => {
  expect(quantile(values, share)).toBe(expected);
});

test("the table has medians, tails where there are samples enough, and names each miss", () => {
  const rows = rowsOf([
    ...samples("delete", "go", 800),
    ...samples("delete", "ts", 400),
    ...samples("start", "go", ...Array.from({ length: 11 }, (_, round) => 500 + round * 100)),
    ...samples("start", "ts", 331),
    ...samples("start", "floor", 9.25),
    ...samples("crowdedDelay", "ts", 51),
  ]);
  const cells = renderTable(rows)
    .split("\n")
    .slice(2)
    .map((line) => line.split(/ *\| */).slice(2, -1));
  expect(cells).toEqual([
    ["1,000 (1,400)", "331", "9.3", "0.33", "missed: 0.33"],
    ["800", "400", "", "0.50", "0.5"],
    ["", "51", "", "", "missed: 50 ms"],
  ]);
});

test("the chart scales each pair to its longer bar, also where that is ours", () => {
  const chart = renderChart(rowsOf([...samples("idleMemory", "go", 100), ...samples("idleMemory", "ts", 200)]));
  const widths = [...chart.matchAll(/<rect [^>]*width="(.*?)"/g)].map(([, width]) => Number(width));
  expect(widths.slice(2)).toEqual([180, 360]);
});
