import type { PodExplanation } from "../explain/report.ts";
import { windowOf } from "./charts.ts";
import { latestOf } from "./history.ts";
import { html, type Html } from "./html.ts";
import { age, badge, emptyState, HEALTHS, podPath, usageCells } from "./parts.ts";
import type { Figures } from "./watch.ts";

const restartsOf = ({ containers }: PodExplanation): number =>
  containers.reduce((sum, { restarts }) => sum + restarts, 0);

interface Column {
  readonly title: string;
  readonly style: string;
  /** Pods come in order of name, and those of equal rank stay so. */
  rank(pod: PodExplanation, figures: Figures): number;
}

// prettier-ignore
const COLUMNS: ReadonlyMap<string, Column> = new Map<string, Column>([
  ["name", { title: "Pod", style: "", rank: () => 0 }],
  ["state", { title: "State", style: "", rank: ({ health }) => Object.keys(HEALTHS).indexOf(health) }],
  ["cpu", { title: "CPU", style: "number measure", rank: ({ uid }, { historyOf }) => -(latestOf(historyOf(uid), "cpuCores") || 0) }],
  ["memory", { title: "Memory", style: "number measure", rank: ({ uid }, { historyOf }) => -(latestOf(historyOf(uid), "memoryBytes") || 0) }],
  ["restarts", { title: "Restarts", style: "number slim", rank: (pod) => -restartsOf(pod) }],
  ["age", { title: "Age", style: "number slim", rank: ({ sinceMs }) => -sinceMs }],
]);

function rowOf(pod: PodExplanation, figures: Figures, nowMs: number): Html {
  const { uid, namespace, name, health, sinceMs, findings } = pod;
  const restarts = restartsOf(pod);
  return html`<tr>
    <th scope="row">
      <a id="pod-${uid}" href="${podPath(pod)}" title="${namespace}/${name}"
        ><span class="muted">${namespace}/</span>${name}</a
      >
    </th>
    <td>
      <span class="state"
        >${badge(HEALTHS[health])}<span class="why" title="${findings[0]?.summary}">${findings[0]?.summary}</span></span
      >
    </td>
    ${usageCells(figures.historyOf(uid), windowOf(figures.node))}
    <td class="number slim ${restarts === 0 && "muted"}">${restarts}</td>
    <td class="number slim muted">${age(nowMs - sinceMs)}</td>
  </tr>`;
}

/** The query's `q` picks pods by name or state, and its `sort` names a column. */
export function podTable(
  pods: readonly PodExplanation[],
  figures: Figures,
  query: URLSearchParams,
  nowMs: number,
): Html {
  if (pods.length === 0)
    return emptyState("No pods on this node", "A pod shows here as soon as it is scheduled, or its manifest is read.");
  const q = query.get("q") ?? "";
  const sort = COLUMNS.has(query.get("sort") ?? "") ? query.get("sort") : "state";
  const rankOf = (pod: PodExplanation): number => COLUMNS.get(sort ?? "")?.rank(pod, figures) ?? 0;
  const shown = pods
    .filter(({ namespace, name, health }) =>
      `${namespace}/${name} ${HEALTHS[health].label}`.toLowerCase().includes(q.trim().toLowerCase()),
    )
    .toSorted((a, b) => rankOf(a) - rankOf(b));
  if (shown.length === 0) return emptyState(`No pod matches “${q}”`, html`<a href="/">Show all ${pods.length}</a>`);
  const heads = [...COLUMNS].map(([key, { title, style }]) => {
    const target = new URLSearchParams({ ...(q && { q }), sort: key }).toString();
    const order = key !== sort ? "none" : style === "" || key === "age" ? "ascending" : "descending";
    return html`<th scope="col" class="${style} by-${key}" aria-sort="${order}">
      <a id="sort-${key}" href="/?${target}" data-in-place>${title}</a>
    </th>`;
  });
  return html`<table class="pods">
    <thead>
      <tr>
        ${heads}
      </tr>
    </thead>
    <tbody>
      ${shown.map((pod) => rowOf(pod, figures, nowMs))}
    </tbody>
  </table>`;
}
