import type { Headroom } from "@kubelet-ts/eviction";
import type { Explanation } from "../explain/report.ts";
import { counted, roughly } from "../wording.ts";
import { chartCard, CHARTS, windowOf } from "./charts.ts";
import { html, type Html } from "./html.ts";
import { badge, emptyState, findingCard, HEALTHS, problemNotice, type Page } from "./parts.ts";
import { podTable } from "./pod-table.ts";
import type { Machine } from "./shown.ts";
import { bytes, count } from "./units.ts";
import type { Figures } from "./watch.ts";

const SIGNAL_TITLES: Record<Headroom["signal"], string> = {
  "memory.available": "Memory",
  "allocatableMemory.available": "Memory for pods",
  "nodefs.available": "Node disk",
  "nodefs.inodesFree": "Node inodes",
  "imagefs.available": "Image disk",
  "imagefs.inodesFree": "Image inodes",
  "containerfs.available": "Container disk",
  "containerfs.inodesFree": "Container inodes",
  "pid.available": "Process ids",
};

/** With less than this share of the capacity to spare, a gauge warns. */
const TIGHT_SHARE = 0.05;

function gauge({ signal, resource, capacity, available, threshold, graceMs }: Headroom): Html {
  const format = resource === "inodes" || resource === "pids" ? count : bytes;
  const percent = (amount: number): string => `${Math.min(100, Math.max(0, (amount / capacity) * 100)).toFixed(1)}%`;
  const spare = available - threshold;
  const tone = spare < 0 ? "bad" : spare < capacity * TIGHT_SHARE ? "busy" : "calm";
  return html`<li class="gauge ${tone}" title="${signal}">
    <p>
      <span>${SIGNAL_TITLES[signal]}</span
      ><span><b>${format(Math.abs(spare))}</b> <span class="muted">${spare < 0 ? "short" : "to spare"}</span></span>
    </p>
    <svg aria-hidden="true">
      <rect class="track" y="3" width="100%" height="6" rx="3" />
      <rect class="used" y="3" width="${percent(capacity - available)}" height="6" rx="3" />
      <line class="mark" x1="${percent(capacity - threshold)}" x2="${percent(capacity - threshold)}" y2="12" />
    </svg>
    <p class="muted">Evicts ${graceMs !== undefined && `after ${roughly(graceMs)} `}below ${format(threshold)} free</p>
  </li>`;
}

function headroomSection({ headroom, problem }: Figures): Html {
  const none =
    problem === undefined
      ? emptyState(
          "No thresholds are set",
          html`Without <code>evictionHard</code>, no pod is evicted when the node runs short.`,
        )
      : emptyState("Not measured", "The figures could not be read.");
  return html`<section aria-labelledby="headroom">
    <div class="heading"><h2 id="headroom">Headroom to eviction</h2></div>
    <div class="card">
      ${
        headroom.length > 0
          ? html`<ul class="gauges">
              ${headroom.map(gauge)}
            </ul>`
          : none
      }
    </div>
  </section>`;
}

function podsSection({ pods, atMs }: Explanation, figures: Figures, query: URLSearchParams): Html {
  const census = Object.entries(HEALTHS).flatMap(([health, { label }]) => {
    const having = pods.filter((pod) => pod.health === health).length;
    return having > 0 ? `${having} ${label.toLowerCase()}` : [];
  });
  const filter = html`<form role="search" action="/">
    <input
      id="filter"
      name="q"
      type="search"
      value="${query.get("q") ?? ""}"
      placeholder="Filter pods"
      aria-label="Filter pods"
      aria-keyshortcuts="/"
      autocomplete="off"
    /><kbd aria-hidden="true">/</kbd>
  </form>`;
  return html`<section aria-labelledby="pods">
    <div class="heading">
      <h2 id="pods">Pods</h2>
      <span class="muted">${census.join(" · ")}</span>${pods.length > 0 && filter}
    </div>
    <div class="card">${podTable(pods, figures, query, atMs)}</div>
  </section>`;
}

export function nodePage(explanation: Explanation, machine: Machine, figures: Figures, query: URLSearchParams): Page {
  const { node, troubles, atMs } = explanation;
  const { system, kernel, architecture, runtime, kubelet, cpuCores, memoryBytes } = machine;
  const facts = [
    system,
    [kernel && `Linux ${kernel}`, architecture].filter(Boolean).join(" "),
    runtime?.replace("://", " "),
    kubelet,
  ];
  const window = windowOf(figures.node);
  const content = html`<div class="title">
      <p class="kicker">Node</p>
      <h1>${node}</h1>
      ${badge(troubles.length > 0 ? { label: counted(troubles.length, "trouble"), tone: "bad" } : { label: "Healthy", tone: "good" })}
      <p class="facts">${facts.map((fact) => !!fact && html`<span>${fact}</span>`)}</p>
    </div>
    <div class="findings">
      ${problemNotice(figures.problem)}${troubles.map((trouble) => findingCard(trouble, atMs, "kubelet explain"))}
    </div>
    <h2 class="unseen">Usage</h2>
    <div class="charts">
      ${chartCard(CHARTS.cpu, figures.node, window, { capacity: cpuCores })}
      ${chartCard(CHARTS.memory, figures.node, window, { capacity: memoryBytes })}
      ${chartCard(CHARTS.network, figures.node, window)} ${chartCard(CHARTS.disk, figures.node, window)}
    </div>
    ${headroomSection(figures)} ${podsSection(explanation, figures, query)}`;
  return { status: 200, title: node, content, apiPath: "/api/node" };
}
