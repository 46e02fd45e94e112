import { roughly } from "../wording.ts";
import { HISTORY_MS, latestOf, MAX_GAP_MS, type History, type Measure } from "./history.ts";
import { html, type Html } from "./html.ts";
import { bytes, bytesPerSecond, cores, roundedUp } from "./units.ts";

export interface Chart {
  readonly id: string;
  readonly title: string;
  readonly lines: readonly (readonly [measure: Measure, label?: string])[];
  readonly format: (value: number) => string;
  readonly base: 1000 | 1024;
  /** The scale never goes below this, so that noise does not look like load. */
  readonly leastTop: number;
}

/** The time that the x axis shows. */
export interface Window {
  readonly toMs: number;
  readonly lengthMs: number;
}

const RATE = { format: bytesPerSecond, base: 1024, leastTop: 1024 } as const;

// prettier-ignore
export const CHARTS: Record<"cpu" | "memory" | "network" | "disk", Chart> = {
  cpu: { id: "cpu", title: "CPU", lines: [["cpuCores"]], format: cores, base: 1000, leastTop: 0.01 },
  memory: { id: "memory", title: "Memory", lines: [["memoryBytes"]], format: bytes, base: 1024, leastTop: 2 ** 20 },
  network: { id: "network", title: "Network", lines: [["receivedBytesPerSecond", "in"], ["sentBytesPerSecond", "out"]], ...RATE },
  disk: { id: "disk", title: "Disk I/O", lines: [["readBytesPerSecond", "read"], ["writtenBytesPerSecond", "write"]], ...RATE },
};

const [WIDTH, HEIGHT] = [600, 100];
const SPARKLINE_POINTS = 30;

/** It grows with the history, so that a first look is not mostly blank. */
export function windowOf({ atMs }: History): Window {
  const toMs = atMs.at(-1) ?? 0;
  const coveredMs = toMs - (atMs[0] ?? 0);
  return { toMs, lengthMs: Math.min(HISTORY_MS, Math.max(30_000, coveredMs)) };
}

const xOf = (atMs: number, { toMs, lengthMs }: Window): number => Math.min(1, 1 - (toMs - atMs) / lengthMs);

/** Unbroken runs of points, from the index `first` on. */
function runsOf(
  history: History,
  measure: Measure,
  window: Window,
  top: number,
  first = 0,
): [x: number, y: number][][] {
  const runs: [number, number][][] = [];
  let lastAtMs = -Infinity;
  for (let index = first; index < history.atMs.length; index++) {
    const [atMs = 0, value = NaN] = [history.atMs[index], history[measure][index]];
    if (Number.isNaN(value) || xOf(atMs, window) < 0) continue;
    if (atMs - lastAtMs > MAX_GAP_MS) runs.push([]);
    runs.at(-1)?.push([Math.round(xOf(atMs, window) * WIDTH), Math.round((1 - Math.min(1, value / top)) * HEIGHT)]);
    lastAtMs = atMs;
  }
  return runs;
}

function pathsOf(runs: readonly (readonly [number, number])[][]): Html {
  // A line of no length shows as a dot.
  const lines = runs.map((run) => `M${run.join(" ")}h0`);
  const areas = runs.map((run) => `M${run[0]?.[0]},${HEIGHT} ${run.join(" ")}V${HEIGHT}z`);
  return html`<path class="area" d="${areas}" /><path class="line" d="${lines}" />`;
}

function topOf({ lines, leastTop, base }: Chart, history: History, first = 0): number {
  const values = lines.flatMap(([measure]) => history[measure].slice(first).filter(Number.isFinite));
  return roundedUp(Math.max(leastTop, ...values) * (Math.max(...values) > leastTop ? 1.05 : 1), base);
}

export function sparkline(chart: Chart, history: History, { toMs, lengthMs }: Window): Html {
  const first = Math.max(0, history.atMs.length - SPARKLINE_POINTS);
  const window = { toMs, lengthMs: Math.min(lengthMs, 60_000) };
  const paths = chart.lines.map(([measure]) =>
    pathsOf(runsOf(history, measure, window, topOf(chart, history, first), first)),
  );
  return html`<svg
    class="spark ${chart.id}"
    viewBox="0 0 ${WIDTH} ${HEIGHT}"
    preserveAspectRatio="none"
    aria-hidden="true"
  >
    ${paths}
  </svg>`;
}

/** What the cursor says at each sample. */
function readingsOf({ lines, format }: Chart, history: History, window: Window): string {
  const readings = history.atMs.flatMap((atMs, index) => {
    const values = lines.map(([measure, label]) =>
      [format(history[measure][index] ?? NaN), label].filter(Boolean).join(" "),
    );
    const when = window.toMs - atMs < 1000 ? "now" : `${roughly(Math.round((window.toMs - atMs) / 1000) * 1000)} ago`;
    return xOf(atMs, window) < 0 ? [] : [[Number(xOf(atMs, window).toFixed(3)), [...values, when].join(" · ")]];
  });
  return JSON.stringify(readings);
}

export interface ChartDetails {
  /** What there is in all. It fixes the scale. */
  readonly capacity?: number;
  /** Said in place of the lines while there are none. */
  readonly absence?: string;
}

export function chartCard(
  chart: Chart,
  history: History,
  window: Window,
  { capacity, absence }: ChartDetails = {},
): Html {
  const { id, title, lines, format } = chart;
  const top = capacity ?? topOf(chart, history);
  const runs = lines.map(([measure]) => runsOf(history, measure, window, top));
  const isBlank = runs.every((run) => run.length === 0);
  const figures = lines.map(
    ([measure, label], index) =>
      html`<span class="figure series-${index}"
        ><b>${format(latestOf(history, measure))}</b>${label && html`<span class="key">${label}</span>`}</span
      >`,
  );
  const plot = html`<div
      class="plot"
      id="plot-${id}"
      tabindex="0"
      role="img"
      aria-label="${title} over the last ${roughly(window.lengthMs)}. The arrow keys read it out."
      data-readings="${readingsOf(chart, history, window)}"
    >
      <span class="scale">${format(top)}</span>
      <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
        <path class="grid" d="M0,0H${WIDTH}M0,${HEIGHT / 2}H${WIDTH}" />
        ${runs.map((run, index) => html`<g class="series-${index}">${pathsOf(run)}</g>`)}
      </svg>
    </div>
    <div class="axis"><span>${roughly(Math.round(window.lengthMs / 1000) * 1000)} ago</span><span>now</span></div>`;
  return html`<section class="card chart ${id}" aria-label="${title}">
    <h3>${title}</h3>
    <p class="figures">
      ${figures}${capacity !== undefined && html`<span class="muted">of ${format(capacity)}</span>`}
    </p>
    ${isBlank ? html`<p class="blank">${absence ?? (history.atMs.length === 1 ? "Measuring…" : "Not measured")}</p>` : plot}
  </section>`;
}
