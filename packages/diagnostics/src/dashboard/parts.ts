import { nextTryLabel, nextTryOf } from "../explain/labels.ts";
import type { Finding, Health, PodExplanation } from "../explain/report.ts";
import { roughly } from "../wording.ts";
import { CHARTS, sparkline, type Window } from "./charts.ts";
import { latestOf, type History } from "./history.ts";
import { html, type Html } from "./html.ts";

export type Tone = "good" | "busy" | "bad" | "quiet";

export const HEALTHS: Record<Health, { readonly label: string; readonly tone: Tone }> = {
  failing: { label: "Failing", tone: "bad" },
  failed: { label: "Failed", tone: "bad" },
  waiting: { label: "Waiting", tone: "busy" },
  stopping: { label: "Stopping", tone: "busy" },
  ready: { label: "Ready", tone: "good" },
  succeeded: { label: "Completed", tone: "quiet" },
};

export function podPath({ namespace, name }: Pick<PodExplanation, "namespace" | "name">): string {
  return `/pods/${encodeURIComponent(namespace)}/${encodeURIComponent(name)}`;
}

/** In whole seconds at the finest, so that a page does not flicker. */
export function age(durationMs: number): string {
  return roughly(Math.max(1, Math.round(durationMs / 1000)) * 1000);
}

export function badge({ label, tone }: { label: string; tone: Tone }): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

export function emptyState(title: string, more: Html | string): Html {
  return html`<div class="empty">
    <p><b>${title}</b></p>
    <p>${more}</p>
  </div>`;
}

export function problemNotice(problem: string | undefined): Html | false {
  return problem !== undefined && html`<p class="notice">Some figures could not be read: ${problem}</p>`;
}

/** `command` is what would show the finding's `output`, which is left out here. */
export function findingCard(finding: Finding & { readonly withheld?: boolean }, nowMs: number, command: string): Html {
  const { reason, container, failing, summary, sinceMs, error, withheld, fix } = finding;
  const row = (label: string, value: Html | string | false | undefined): Html | false =>
    !!value &&
    html`<dt>${label}</dt>
      <dd>${value}</dd>`;
  return html`<article class="card finding ${failing ? "bad" : "busy"}">
    <header>
      <h3>${container !== undefined && html`<span class="subject">${container}</span>`}${summary}</h3>
      <span class="muted">${reason}${sinceMs !== undefined && ` · ${age(nowMs - sinceMs)}`}</span>
    </header>
    <dl>
      ${row("Error", !!error && html`<samp>${error}</samp>`)}
      ${row("Output", !!withheld && html`<span class="muted">Left out, since it could hold a secret. <code>${command}</code> shows it.</span>`)}
      ${row(nextTryLabel(finding), nextTryOf(finding, nowMs))} ${row("Fix", fix)}
    </dl>
  </article>`;
}

/** The CPU and memory cells of a table's row. */
export function usageCells(history: History, window: Window): Html[] {
  return [CHARTS.cpu, CHARTS.memory].map((chart) => {
    const figures = chart.lines.map(([measure]) => chart.format(latestOf(history, measure)));
    return html`<td class="number">
      <span class="usage"><span>${figures}</span>${sparkline(chart, history, window)}</span>
    </td>`;
  });
}

export interface Page {
  readonly status: number;
  readonly title: string;
  readonly content: Html;
  /** The same as JSON. */
  readonly apiPath: string;
}

export function documentOf({ title, content, apiPath }: Page): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · kubelet</title>
        <link rel="icon" href="/assets/icon.svg" />
        <link rel="stylesheet" href="/assets/style.css" />
        <script type="module" src="/assets/live.js"></script>
      </head>
      <body>
        <a class="skip" href="#main">Skip to the content</a>
        <header class="top">
          <nav>
            <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22" />kubelet</a>
            <span class="live" id="live" hidden>Live</span>
            <a href="${apiPath}">JSON</a>
          </nav>
        </header>
        <p class="offline" id="offline" role="alert" hidden>
          The kubelet does not answer. This is what it last said; trying again.
        </p>
        <main id="main" tabindex="-1">${content}</main>
        <div class="cursor" id="cursor" hidden><output aria-live="polite"></output></div>
      </body>
    </html>`.markup;
}
