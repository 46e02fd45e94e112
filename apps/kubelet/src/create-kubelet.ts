import { createScope, createWatched, KubeletError, runTogether, type Service } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import type { Pressure } from "@kubelet-ts/eviction";
import { createLayout, discardEvents } from "@kubelet-ts/kube-model";
import { nodeNameOf } from "./node-name.ts";
import type { Ports } from "./ports.ts";
import { wireApi } from "./wire-api.ts";
import { wireDevices } from "./wire-devices.ts";
import { wireDiagnostics } from "./wire-diagnostics.ts";
import { wireExplain } from "./wire-explain.ts";
import { wireNode } from "./wire-node.ts";
import { wirePlugins } from "./wire-plugins.ts";
import { wirePods, type PodParts } from "./wire-pods.ts";
import { wirePressure } from "./wire-pressure.ts";
import { wireReload } from "./wire-reload.ts";
import { wireResources } from "./wire-resources.ts";
import { wireServer } from "./wire-server.ts";
import { wireSetup } from "./wire-setup.ts";
import { wireShutdown } from "./wire-shutdown.ts";
import { wireStats } from "./wire-stats.ts";
import type { Wiring } from "./wiring.ts";

/** Runs the services only until the pods have started, and throws if one does not. */
async function runOnce(services: Service[], pods: PodParts, timeoutMs: number, signal: AbortSignal): Promise<void> {
  const scope = createScope(signal);
  const judge = async (scoped: AbortSignal): Promise<void> => {
    const obstacles = await pods.sync.awaitStart(timeoutMs, scoped);
    if (obstacles.length > 0) throw new KubeletError("NOT_STARTED", obstacles.join("; "));
    scope.cancel();
  };
  await runTogether(...services, { run: judge }).run(scope.signal);
}

/** The whole agent. Stopping it stops no pod. */
export function createKubelet(config: KubeletConfig, ports: Ports): Service {
  const { host, network, clock, random } = ports;
  const nodeName = nodeNameOf(config, host);
  const layout = createLayout({ rootDir: config.rootDir, podLogsDir: config.podLogsDir });

  return {
    async run(signal) {
      const diagnostics = await wireDiagnostics(config, ports, nodeName);
      const { observers } = diagnostics;
      const api = wireApi(config, ports, nodeName, observers);
      const shared = { nodeName, layout, host, network, clock, random, events: api?.events ?? discardEvents };
      const wiring: Wiring = {
        config,
        live: wireReload(config, ports, shared),
        ports,
        observers,
        plugins: wirePlugins(ports, layout),
        common: (name) => ({ ...shared, logger: ports.logger.named(name) }),
      };
      // The Node reports the pressure that eviction finds, and eviction needs the pods that need the Node.
      const pressure = createWatched<readonly Pressure[]>([]);
      const problems = createWatched<readonly string[]>([]);
      const devices = await wireDevices(wiring, api);
      const resources = await wireResources(wiring, devices.providers);
      const node = await wireNode(wiring, api, pressure, problems, resources, devices.forNode, signal);
      const pods = await wirePods(wiring, api, node, resources);
      const setup = await wireSetup(wiring);
      const stats = wireStats(wiring, node, pods);
      const relief = wirePressure(wiring, node, pods, stats);
      relief.pressure.onChange(pressure.set);
      const shutdown = await wireShutdown(wiring, pods, problems.set);
      const moreMetrics = async (asked: AbortSignal): Promise<string> => (await stats.load()).volumeMetrics(asked);
      const tracing = diagnostics.attach({ pods: pods.sync, volumes: pods.volumes.summaries, moreMetrics });
      const services = [
        ...(api ? [api] : []),
        node,
        resources.attach(node, pods.sync),
        pods,
        wiring.live,
        wiring.plugins,
        devices,
        stats,
        relief,
        setup,
        shutdown,
        tracing,
      ];
      ports.onReady?.();
      if (config.runOnce) return runOnce(services, pods, config.runOnceTimeout, signal);
      return runTogether(
        wireServer(wiring, api, pods, [...diagnostics.routes, ...stats.routes], devices.healthChecks),
        wireExplain(wiring, diagnostics.journal, { api, node, pods, stats, relief }),
        ...services,
      ).run(signal);
    },
  };
}
