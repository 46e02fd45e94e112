import { formatAmount, type Row } from "./rows.ts";

const [WIDTH, LABEL_WIDTH, LONGEST_BAR, ROW_HEIGHT, BAR_HEIGHT, TOP] = [760, 280, 360, 40, 14, 40];

const STYLE = `text{font:13px system-ui,sans-serif;fill:#1f2328;dominant-baseline:central}
.go{fill:#afb8c1}.ts{fill:#0969da}
@media(prefers-color-scheme:dark){text{fill:#e6edf3}.go{fill:#59636e}.ts{fill:#4493f8}}`;

function bar(subject: string, x: number, y: number, width: number, caption: string): string {
  const shape = `<rect class="${subject}" x="${x}" y="${y}" width="${width.toFixed(1)}" height="${BAR_HEIGHT}" rx="2"/>`;
  return `${shape}<text x="${(x + width + 6).toFixed(1)}" y="${y + BAR_HEIGHT / 2}">${caption}</text>`;
}

function renderRow({ label, unit, go, ts }: Row, index: number): string {
  const y = TOP + index * ROW_HEIGHT;
  const [theirs, ours] = [go?.median ?? 0, ts?.median ?? 0];
  const scale = LONGEST_BAR / Math.max(theirs, ours);
  return [
    `<text x="${LABEL_WIDTH - 12}" y="${y + BAR_HEIGHT}" text-anchor="end">${label}</text>`,
    bar("go", LABEL_WIDTH, y, theirs * scale, `${formatAmount(theirs)} ${unit}`),
    bar("ts", LABEL_WIDTH, y + BAR_HEIGHT + 1, ours * scale, `${formatAmount(ours)} ${unit}`),
  ].join("");
}

/** A pair of bars for each figure of time, CPU or memory that has a target, whether it is met or not. */
export function renderChart(rows: readonly Row[]): string {
  const shown = rows.filter(({ target, unit }) => target !== undefined && unit !== "");
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${TOP + shown.length * ROW_HEIGHT}" role="img">`,
    "<title>The Go kubelet and kubelet-ts compared. Shorter is better.</title>",
    `<style>${STYLE}</style>`,
    bar("go", LABEL_WIDTH, 8, BAR_HEIGHT, "Go kubelet") + bar("ts", LABEL_WIDTH + 120, 8, BAR_HEIGHT, "kubelet-ts"),
    ...shown.map(renderRow),
    "</svg>\n",
  ].join("\n");
}
