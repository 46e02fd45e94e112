import { silentLogger, systemClock, type Cancel, type Clock, type Logger } from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import type { ExtraRoute } from "@kubelet-ts/server-api";
import type { VolumeSummary } from "@kubelet-ts/volume-manager";
import { recordActions } from "./action-metrics.ts";
import { recordApiCalls, recordStatusWrites } from "./api-metrics.ts";
import { recordCertificates } from "./certificate-metrics.ts";
import { recordCsiCalls } from "./csi-metrics.ts";
import { recordDevices } from "./device-metrics.ts";
import { addVolumeGauge, recordCgroupOperations, recordVolumeOperations } from "./host-metrics.ts";
import { addIdentityGauges, type Identity } from "./identity-metrics.ts";
import type { Observers, PodView } from "./observers.ts";
import { recordPlacement, recordPodResourcesRequests } from "./placement-metrics.ts";
import { addPodGauges } from "./pod-gauges.ts";
import { recordEvictions, recordImageRemovals } from "./pressure-metrics.ts";
import { recordProbes } from "./probe-metrics.ts";
import { createProcessMetrics } from "./process-metrics.ts";
import { createRegistry } from "./registry.ts";
import { recordCriCalls, recordPulls, recordRelists } from "./runtime-metrics.ts";
import { recordHealthChecks, recordRequests } from "./server-metrics.ts";
import { recordShutdowns } from "./shutdown-metrics.ts";
import { recordStarts } from "./start-metrics.ts";
import { recordWorkers } from "./worker-metrics.ts";

export interface MetricsOptions extends Omit<Identity, "architecture"> {
  /** The API server's host and port, for the `host` label. */
  apiHost?: string;
  host?: Pick<Host, "files" | "machine">;
  clock?: Clock;
  logger?: Logger;
}

/** The parts whose state is read at each scrape. */
export interface MetricSubjects {
  pods: PodView;
  volumes: () => readonly VolumeSummary[];
  /** Further families for `/metrics`, in the text format. If it throws, the rest is served without them. */
  moreMetrics?: (signal: AbortSignal) => Promise<string>;
}

export interface Metrics {
  readonly observers: Observers;
  /** Call it once, when the parts that were given `observers` exist and before they run. */
  attach(subjects: MetricSubjects): Cancel;
  /** `/metrics`, `/metrics/probes` and `/metrics/slis`. */
  readonly routes: readonly ExtraRoute[];
}

function route(path: string, render: (signal: AbortSignal) => Promise<string>): ExtraRoute {
  const headers = { "content-type": "text/plain; version=0.0.4; charset=utf-8" };
  return {
    path,
    subresource: "metrics",
    handle: async ({ request }) => ({ status: 200, headers, body: await render(request.signal) }),
  };
}

export function createMetrics(options: MetricsOptions): Metrics {
  const { apiHost = "", host = systemHost, clock = systemClock, logger = silentLogger } = options;
  // The probes' series are bounded by the node's pods, and go with them.
  const [main, probeFamilies, slis] = [createRegistry(), createRegistry(Infinity), createRegistry()];
  const ownProcess = createProcessMetrics(host);
  const calls = recordCriCalls(main);
  const workers = recordWorkers(main, clock);
  const starts = recordStarts(main, clock);
  const probes = recordProbes(probeFamilies);
  let moreMetrics: MetricSubjects["moreMetrics"];
  addIdentityGauges(main, { ...options, architecture: host.machine.architecture });

  async function renderMain(signal: AbortSignal): Promise<string> {
    const more = await moreMetrics?.(signal).catch((error: unknown) => {
      if (!signal.aborted) logger.error("Left some families out of /metrics", error);
    });
    return main.render() + (await ownProcess.all()) + (more ?? "");
  }

  return {
    observers: {
      certificates: recordCertificates(main, clock),
      cgroups: recordCgroupOperations(main),
      criClient: {
        onCall(call) {
          calls.onCall(call);
          starts.onCall(call);
        },
      },
      devices: recordDevices(main),
      eviction: recordEvictions(main),
      imageGc: recordImageRemovals(main),
      imagePuller: recordPulls(main),
      kubeClient: recordApiCalls(main, apiHost),
      placement: recordPlacement(main),
      pleg: recordRelists(main, clock),
      podResources: recordPodResourcesRequests(main),
      podRuntime: recordActions(main),
      podStatus: recordStatusWrites(main),
      podWorkers: { onStep: workers.onStep },
      prober: { onProbe: probes.onProbe },
      server: { onRequest: recordRequests(main, clock), onHealthCheck: recordHealthChecks(slis) },
      csi: recordCsiCalls(main),
      shutdown: recordShutdowns(main),
      volumeManager: recordVolumeOperations(main),
    },

    attach(subjects) {
      const { pods } = subjects;
      ({ moreMetrics } = subjects);
      addPodGauges(main, pods);
      addVolumeGauge(main, subjects.volumes);
      return pods.onChange((uid) => {
        const state = pods.stateOf(uid);
        workers.changed(uid, state);
        starts.changed(uid, state, () => pods.statusOf(uid));
        if (!state || state.stage === "finished") probes.forget(uid);
      });
    },

    routes: [
      route("/metrics", renderMain),
      route("/metrics/probes", async () => probeFamilies.render() + (await ownProcess.startTime())),
      route("/metrics/slis", async () => slis.render() + (await ownProcess.startTime())),
    ],
  };
}
