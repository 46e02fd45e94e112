import type { HttpHandler, HttpResponse } from "@kubelet-ts/host";
import type { PodExplanation } from "../explain/report.ts";
import { ICON } from "./assets/icon.ts";
import { LIVE_SCRIPT } from "./assets/live.ts";
import { STYLE } from "./assets/style.ts";
import { latestOf, MEASURES, type History } from "./history.ts";
import { nodePage } from "./node-page.ts";
import type { DashboardOptions } from "./options.ts";
import { documentOf, type Page } from "./parts.ts";
import { missingPage, podPage } from "./pod-page.ts";
import { forAnyone, machineOf } from "./shown.ts";
import { createWatch, type Figures } from "./watch.ts";

/** Any other name means a web page that has pointed its own name at loopback. The port may be a tunnel's. */
const OWN_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

const ASSETS: ReadonlyMap<string, readonly [type: string, body: string]> = new Map([
  ["/assets/icon.svg", ["image/svg+xml", ICON]],
  ["/assets/live.js", ["text/javascript", LIVE_SCRIPT]],
  ["/assets/style.css", ["text/css", STYLE]],
]);

function reply(status: number, type: string, body: string, more?: Record<string, string>): HttpResponse {
  return { status, headers: { ...HEADERS, "content-type": `${type}; charset=utf-8`, ...more }, body };
}

const json = (status: number, value: object): HttpResponse =>
  reply(status, "application/json", `${JSON.stringify(value)}\n`);
const page = (shown: Page): HttpResponse => reply(shown.status, "text/html", documentOf(shown));

function usageOf(history: History): object {
  return Object.fromEntries(MEASURES.map((measure) => [measure, latestOf(history, measure)]));
}

function withHistories(pod: PodExplanation, { historyOf }: Figures): object {
  const containers = pod.containers.map((container) => ({ ...container, history: historyOf(pod.uid, container.name) }));
  return { ...pod, containers, history: historyOf(pod.uid) };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The pages, their assets and the JSON API. It does nothing between requests. */
export function createDashboard(options: DashboardOptions): HttpHandler {
  const look = createWatch(options);

  async function ofPod(name: string, query: URLSearchParams, asJson: boolean): Promise<HttpResponse> {
    const figures = await look();
    const explanation = forAnyone(options.explain(name));
    const {
      atMs,
      node,
      pods: [pod],
    } = explanation;
    const why = `The node ${node} has no pod ${name}.`;
    if (asJson)
      return pod
        ? json(200, { atMs, ...withHistories(pod, figures), problem: figures.problem })
        : json(404, { error: why });
    return page(
      pod ? podPage(explanation, pod, figures, query) : missingPage("No such pod", `${why} It may have been deleted.`),
    );
  }

  async function ofNode(path: string, query: URLSearchParams): Promise<HttpResponse> {
    const figures = await look();
    const explanation = forAnyone(options.explain());
    const machine = machineOf(options.node());
    if (path === "/") return page(nodePage(explanation, machine, figures, query));
    const { atMs, node: name, troubles, pods } = explanation;
    const { node: history, historyOf, headroom, problem } = figures;
    if (path === "/api/node") return json(200, { atMs, name, machine, troubles, headroom, history, problem });
    return json(200, { atMs, pods: pods.map((pod) => ({ ...pod, usage: usageOf(historyOf(pod.uid)) })), problem });
  }

  return async ({ method, url, headers }) => {
    if (!OWN_HOST.test(headers["host"] ?? ""))
      return reply(403, "text/plain", "Open the dashboard as localhost or 127.0.0.1.\n");
    if (method !== "GET" && method !== "HEAD")
      return reply(405, "text/plain", "The dashboard is read-only.\n", { allow: "GET, HEAD" });
    const [, path = "", search] = /^([^?]*)(.*)/s.exec(url) ?? [];
    const query = new URLSearchParams(search);
    const asset = ASSETS.get(path);
    if (asset) return reply(200, ...asset);
    if (["/", "/api/node", "/api/pods"].includes(path)) return ofNode(path, query);
    const [, api, name] = /^(\/api)?\/pods\/([^/]+\/[^/]+)$/.exec(path) ?? [];
    if (name) return ofPod(decoded(name), query, api !== undefined);
    if (path.startsWith("/api"))
      return json(404, { error: "There are /api/node, /api/pods and /api/pods/NAMESPACE/NAME." });
    return page(missingPage("No such page", "There is nothing at this address."));
  };
}
