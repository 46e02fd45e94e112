import { remarkOn, spanOf } from "../explain/labels.ts";
import type { ContainerSummary, Explanation, PodExplanation, TimelineStep } from "../explain/report.ts";
import { counted, roughly } from "../wording.ts";
import { chartCard, CHARTS, windowOf } from "./charts.ts";
import { html, type Html } from "./html.ts";
import {
  age,
  badge,
  emptyState,
  findingCard,
  HEALTHS,
  podPath,
  problemNotice,
  usageCells,
  type Page,
  type Tone,
} from "./parts.ts";
import type { Figures } from "./watch.ts";

const TONE_OF_STATE: ReadonlyMap<string, Tone> = new Map([
  ["Ready", "good"],
  ["Running", "busy"],
  ["Waiting", "busy"],
  ["ContainerCreating", "busy"],
  ["PodInitializing", "busy"],
  ["Completed", "quiet"],
]);

function usageSection(pod: PodExplanation, figures: Figures, query: URLSearchParams): Html {
  const chosen = pod.containers.find(({ name }) => name === query.get("container"))?.name;
  const history = figures.historyOf(pod.uid, chosen);
  const window = windowOf(figures.node);
  const absence = history.atMs.length === 0 && figures.problem === undefined ? "Not running" : undefined;
  const shared =
    history.atMs.length > 1 ? (chosen === undefined ? "Shared with the node" : "Shared with the pod") : undefined;
  const tab = (label: string, container?: string): Html => {
    const target = podPath(pod) + (container === undefined ? "" : `?container=${encodeURIComponent(container)}`);
    return html`<a id="tab-${container}" href="${target}" aria-current="${String(container === chosen)}" data-in-place
      >${label}</a
    >`;
  };
  return html`<section aria-labelledby="usage">
    <div class="heading">
      <h2 id="usage">Usage</h2>
      <nav class="tabs" aria-label="Whose usage">
        ${tab("Whole pod")}${pod.containers.map(({ name }) => tab(name, name))}
      </nav>
    </div>
    <div class="charts">
      ${chartCard(CHARTS.cpu, history, window, { absence })} ${chartCard(CHARTS.memory, history, window, { absence })}
      ${chartCard(CHARTS.network, history, window, { absence: absence ?? shared })}
      ${chartCard(CHARTS.disk, history, window, { absence })}
    </div>
  </section>`;
}

function containersSection({ uid, containers }: PodExplanation, figures: Figures): Html {
  const rowOf = ({ name, role, image, state, restarts }: ContainerSummary): Html =>
    html`<tr>
      <th scope="row">${name} ${role !== "main" && html`<span class="muted">${role}</span>`}</th>
      <td>${badge({ label: state, tone: TONE_OF_STATE.get(state) ?? "bad" })}</td>
      <td class="muted wide" title="${image}">${image}</td>
      ${usageCells(figures.historyOf(uid, name), windowOf(figures.node))}
      <td class="number slim ${restarts === 0 && "muted"}">${restarts}</td>
    </tr>`;
  return html`<section aria-labelledby="containers">
    <div class="heading"><h2 id="containers">Containers</h2></div>
    <div class="card">
      <table>
        <thead>
          <tr>
            <th scope="col">Name</th>
            <th scope="col">State</th>
            <th scope="col" class="wide">Image</th>
            <th scope="col" class="number measure">CPU</th>
            <th scope="col" class="number measure">Memory</th>
            <th scope="col" class="number slim">Restarts</th>
          </tr>
        </thead>
        <tbody>
          ${containers.map(rowOf)}
        </tbody>
      </table>
    </div>
  </section>`;
}

function timelineSection({ timeline, adopted }: PodExplanation, nowMs: number): Html {
  const { fromMs, lengthMs } = spanOf(timeline, nowMs);
  const percent = (durationMs: number): number => Number(((durationMs / lengthMs) * 100).toFixed(2));
  const rowOf = (step: TimelineStep): Html => {
    const tookMs = (step.toMs ?? nowMs) - step.fromMs;
    // An instant must still be seen.
    const width = Math.max(0.5, percent(tookMs));
    return html`<tr class="${step.outcome}">
      <th scope="row">
        <span class="step">${step.kind.replace("-", " ")}</span> <span class="muted">${step.subject}</span>
      </th>
      <td class="bar">
        <svg role="img" aria-label="from ${roughly(step.fromMs - fromMs)}">
          <rect x="${Math.min(100 - width, percent(step.fromMs - fromMs))}%" width="${width}%" height="100%" rx="2" />
        </svg>
      </td>
      <td class="number"><span class="remark">${remarkOn(step)}</span> ${roughly(tookMs)}</td>
    </tr>`;
  };
  const earlier = "An earlier kubelet began this pod's start";
  const none = adopted
    ? emptyState("No timeline", `${earlier}, so this one did not see it.`)
    : emptyState("No timeline", "This kubelet has not begun to start it.");
  const isOver = timeline.every(({ toMs }) => toMs !== undefined);
  const remark =
    timeline.length > 0 && `${roughly(lengthMs)} ${isOver ? "to start" : "so far"}${adopted ? `. ${earlier}.` : ""}`;
  return html`<section aria-labelledby="timeline">
    <div class="heading">
      <h2 id="timeline">Timeline</h2>
      <span class="muted">${remark}</span>
    </div>
    <div class="card">
      ${
        timeline.length > 0
          ? html`<table class="timeline">
              <tbody>
                ${timeline.map(rowOf)}
              </tbody>
            </table>`
          : none
      }
    </div>
  </section>`;
}

export function podPage(
  { node, troubles, atMs }: Explanation,
  pod: PodExplanation,
  figures: Figures,
  query: URLSearchParams,
): Page {
  const { namespace, name, uid, health, sinceMs, findings } = pod;
  const content = html`<div class="title">
      <p class="kicker"><a id="to-node" href="/">${node}</a> / ${namespace}</p>
      <h1>${name}</h1>
      ${badge(HEALTHS[health])}
      <p class="facts">
        <span>On this node for ${age(atMs - sinceMs)}</span><span>${counted(pod.containers.length, "container")}</span
        ><span>${uid}</span>
      </p>
    </div>
    <div class="findings">
      ${problemNotice(figures.problem)}
      ${troubles.length > 0 && html`<p class="notice"><a id="to-troubles" href="/">The node has ${counted(troubles.length, "trouble")}</a>: ${troubles[0]?.summary}</p>`}
      ${findings.map((finding) => findingCard(finding, atMs, `kubelet explain ${namespace}/${name}`))}
    </div>
    ${usageSection(pod, figures, query)} ${timelineSection(pod, atMs)} ${containersSection(pod, figures)}`;
  return { status: 200, title: `${namespace}/${name}`, content, apiPath: `/api${podPath(pod)}` };
}

export function missingPage(title: string, why: string): Page {
  const content = html`<h1 class="unseen">${title}</h1>
    <div class="card alone">${emptyState(title, html`${why} <a id="to-node" href="/">Back to the node</a>`)}</div>`;
  return { status: 404, title, content, apiPath: "/api/pods" };
}
