import { createTasks, type Service } from "@kubelet-ts/base";
import type { HttpResponse } from "@kubelet-ts/host";
import type { Call, ExtraRoute } from "@kubelet-ts/server-api";
import type { Body, Stats } from "@kubelet-ts/stats";
import type { NodeParts } from "./wire-node.ts";
import type { PodParts } from "./wire-pods.ts";
import type { Wiring } from "./wiring.ts";

export interface StatsParts extends Service {
  readonly routes: readonly ExtraRoute[];
  /** The code is loaded by the first call. */
  load(): Promise<Stats>;
}

const PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

function answer(contentType: string, body: Body | string, status = 200): HttpResponse {
  return { status, headers: { "content-type": contentType, "x-content-type-options": "nosniff" }, body };
}

export function wireStats({ config, ports, common }: Wiring, node: NodeParts, pods: PodParts): StatsParts {
  const { podsCgroup, parentOf } = node.cgroups;
  const tasks = createTasks();
  let loading: Promise<Stats> | undefined;

  async function start(): Promise<Stats> {
    const { createStats } = await ports.loadStats();
    const stats = createStats({
      ...common("stats"),
      ...ports.cri,
      pods: pods.sync,
      podsCgroup,
      cgroupOf: (pod) => podsCgroup && parentOf(pod),
      systemCgroups: config.runtimeCgroups ? { runtime: config.runtimeCgroups } : {},
      volumePath: pods.volumes.pathOf,
      nodeInfo: () => node.status.current().status?.nodeInfo,
      diskPeriodMs: config.volumeStatsAggPeriod,
      pressure: config.features.KubeletPSI,
    });
    tasks.spawn(stats.run);
    return stats;
  }

  const load = (): Promise<Stats> => (loading ??= start());

  async function summary({ query, request }: Call): Promise<HttpResponse> {
    const only = query.get("only_cpu_and_memory") || "false";
    if (only !== "true" && only !== "false") {
      return answer("text/plain; charset=utf-8", "only_cpu_and_memory must be true or false\n", 400);
    }
    const stats = await load();
    return answer("application/json", await stats.summary({ onlyCpuAndMemory: only === "true" }, request.signal));
  }

  function metricsRoute(path: string, endpoint: "resourceMetrics" | "cadvisorMetrics"): ExtraRoute {
    return {
      path,
      subresource: "metrics",
      handle: async ({ request }) => answer(PROMETHEUS_TEXT, await (await load())[endpoint](request.signal)),
    };
  }

  return {
    load,
    run: tasks.run,
    routes: [
      { path: "/stats/summary", subresource: "stats", handle: summary },
      metricsRoute("/metrics/resource", "resourceMetrics"),
      metricsRoute("/metrics/cadvisor", "cadvisorMetrics"),
    ],
  };
}
