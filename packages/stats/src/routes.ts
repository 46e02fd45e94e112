// An entry point of its own that imports only types, so that a server can mount the routes and load the rest later.
import type { HttpResponse } from "@kubelet-ts/host";
import type { Body, Stats } from "./stats.ts";

/** Fits `extraRoutes` of `@kubelet-ts/server-api`. */
export interface StatsRoute {
  readonly path: string;
  readonly subresource: "stats" | "metrics";
  handle(call: { query: URLSearchParams; request: { signal: AbortSignal } }): Promise<HttpResponse>;
}

const PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

function answer(contentType: string, body: Body | string, status = 200): HttpResponse {
  return { status, headers: { "content-type": contentType, "x-content-type-options": "nosniff" }, body };
}

/** `/stats/summary`, `/metrics/resource` and `/metrics/cadvisor`. `load` is called for each request that is sound. */
export function statsRoutes(
  load: () => Promise<Pick<Stats, "summary" | "resourceMetrics" | "cadvisorMetrics">>,
): StatsRoute[] {
  const summary: StatsRoute["handle"] = async ({ query, request }) => {
    const only = query.get("only_cpu_and_memory") || "false";
    if (only !== "true" && only !== "false") {
      return answer("text/plain; charset=utf-8", "only_cpu_and_memory must be true or false\n", 400);
    }
    const stats = await load();
    return answer("application/json", await stats.summary({ onlyCpuAndMemory: only === "true" }, request.signal));
  };

  function metricsRoute(path: string, endpoint: "resourceMetrics" | "cadvisorMetrics"): StatsRoute {
    return {
      path,
      subresource: "metrics",
      handle: async ({ request }) => answer(PROMETHEUS_TEXT, await (await load())[endpoint](request.signal)),
    };
  }

  return [
    { path: "/stats/summary", subresource: "stats", handle: summary },
    metricsRoute("/metrics/resource", "resourceMetrics"),
    metricsRoute("/metrics/cadvisor", "cadvisorMetrics"),
  ];
}
