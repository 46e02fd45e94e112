// `node write-report.ts SAMPLES_FILE [DOCS_FOLDER]` prints the table, and fails if a target was missed.
import { readFileSync, writeFileSync } from "node:fs";
import type { Sample } from "./figures.ts";
import { renderChart } from "./report/chart.ts";
import { rowsOf } from "./report/rows.ts";
import { renderTable } from "./report/table.ts";

const [samplesPath = "", docsFolder] = process.argv.slice(2);
const lines = readFileSync(samplesPath, "utf8").split("\n").filter(Boolean);
const rows = rowsOf(lines.map((line) => JSON.parse(line) as Sample));
const table = renderTable(rows);
const missed = rows.filter(({ isMissed }) => isMissed);
console.log(`${table}\n\n${missed.length === 0 ? "No target was missed." : `Targets missed: ${missed.length}.`}`);

if (docsFolder) {
  const page = `${docsFolder}/performance.md`;
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(/^\| Figure .*(\n\|.*)*/m, () => table),
  );
  writeFileSync(`${docsFolder}/benchmark.svg`, renderChart(rows));
}
process.exitCode = missed.length === 0 ? 0 : 1;
