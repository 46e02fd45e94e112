import { runTogether, type Service } from "@kubelet-ts/base";
import { createDashboardPort, createExplainSocket, type Journal } from "@kubelet-ts/diagnostics";
import type { Explainer } from "@kubelet-ts/diagnostics/explain";
import type { HttpHandler } from "@kubelet-ts/host";
import type { ApiParts } from "./wire-api.ts";
import type { NodeParts } from "./wire-node.ts";
import type { PodParts } from "./wire-pods.ts";
import type { PressureParts } from "./wire-pressure.ts";
import type { StatsParts } from "./wire-stats.ts";
import type { Wiring } from "./wiring.ts";

interface Explained {
  readonly api: ApiParts | undefined;
  readonly node: NodeParts;
  readonly pods: PodParts;
  readonly stats: StatsParts;
  readonly relief: PressureParts;
}

/** `kubelet explain` and the dashboard. They only listen, until somebody asks. */
export function wireExplain({ config, ports, common }: Wiring, journal: Journal, parts: Explained): Service {
  const { api, node, pods, stats, relief } = parts;

  async function loadExplainer(): Promise<Explainer> {
    const { createExplainer } = await ports.loadExplain();
    return createExplainer({
      ...common("explain"),
      journal,
      pods: pods.sync,
      sources: pods.sources,
      volumeWaits: pods.volumes.waitsOf,
      node: node.status.current,
      runtime: { endpoint: config.containerRuntimeEndpoint, state: node.runtime.state.get },
      api: api && {
        host: ports.api?.host,
        isRegistered: () => (api.ownNode.synced.get() ? api.ownNode.node.get() !== undefined : undefined),
      },
    });
  }

  async function loadDashboard(): Promise<HttpHandler> {
    const { createDashboard } = await ports.loadDashboard();
    return createDashboard({
      ...common("dashboard"),
      explain: (await loadExplainer()).explain,
      node: node.status.current,
      headroom: relief.headroom,
      sampleActivity: async (signal) => (await stats.load()).sampleActivity(signal),
    });
  }

  const socket = createExplainSocket({ ...common("explain"), load: async () => (await loadExplainer()).handle });
  if (config.dashboardPort === 0) return socket;
  return runTogether(
    socket,
    createDashboardPort({ ...common("dashboard"), port: config.dashboardPort, load: loadDashboard }),
  );
}
