import { createTasks, lazy, type Service } from "@kubelet-ts/base";
import type { ExtraRoute } from "@kubelet-ts/server-api";
import type { Stats } from "@kubelet-ts/stats";
import { statsRoutes } from "@kubelet-ts/stats/routes";
import type { NodeParts } from "./wire-node.ts";
import type { PodParts } from "./wire-pods.ts";
import type { Wiring } from "./wiring.ts";

export interface StatsParts extends Service {
  readonly routes: readonly ExtraRoute[];
  /** The code is loaded by the first call. */
  load(): Promise<Stats>;
}

export function wireStats({ config, ports, common }: Wiring, node: NodeParts, pods: PodParts): StatsParts {
  const { podsCgroup, parentOf } = node.cgroups;
  const tasks = createTasks();

  async function start(): Promise<Stats> {
    const { createStats } = await ports.loadStats();
    const stats = createStats({
      ...common("stats"),
      ...ports.cri,
      pods: pods.sync,
      podsCgroup,
      cgroupOf: (pod) => podsCgroup() && parentOf(pod),
      systemCgroups: {
        ...(config.runtimeCgroups && { runtime: config.runtimeCgroups }),
        ...(config.systemCgroups && { misc: config.systemCgroups }),
        ...(config.kubeletCgroups && { kubelet: config.kubeletCgroups }),
      },
      volumePath: pods.volumes.pathOf,
      volumeMeter: pods.volumes.meterOf,
      nodeInfo: () => node.status.current().status?.nodeInfo,
      diskPeriodMs: config.volumeStatsAggPeriod,
      pressure: config.features.KubeletPSI,
    });
    tasks.spawn(stats.run);
    return stats;
  }

  const load = lazy(start);

  return { load, run: tasks.run, routes: statsRoutes(load) };
}
