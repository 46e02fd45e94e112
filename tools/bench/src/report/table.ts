import { formatAmount, type Row, type Spread } from "./rows.ts";

const HEADINGS = ["Figure", "Go kubelet", "kubelet-ts", "Floor", "Ratio", "Target"];

function cellOf(spread: Spread | undefined): string {
  if (!spread) return "";
  return formatAmount(spread.median) + (spread.tail === undefined ? "" : ` (${formatAmount(spread.tail)})`);
}

function cellsOf({ label, unit, go, ts, floor, ratio, target, limit, isMissed }: Row): string[] {
  const goal = limit === undefined ? String(target ?? "") : `${limit} ${unit}`;
  return [
    unit ? `${label} (${unit})` : label,
    ...[go, ts, floor].map(cellOf),
    ratio?.toFixed(2) ?? "",
    isMissed ? `missed: ${goal}` : goal,
  ];
}

/** Markdown, aligned as the formatter would have it. */
export function renderTable(rows: readonly Row[]): string {
  const lines = [HEADINGS, ...rows.map(cellsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  lines.splice(
    1,
    0,
    widths.map((width, column) => (column === 0 ? "" : ":").padStart(width, "-")),
  );
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0);
  return lines.map((cells) => `| ${cells.map(align).join(" | ")} |`).join("\n");
}
