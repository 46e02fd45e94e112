import { runTogether, type Service } from "@kubelet-ts/base";
import type { PodParts } from "./wire-pods.ts";
import type { Wiring } from "./wiring.ts";

/** Loads nothing unless a shutdown is given time. `onProblems` is told why the node is not ready. */
export async function wireShutdown(
  { config, ports, observers, common }: Wiring,
  { sync, admission }: PodParts,
  onProblems: (problems: readonly string[]) => void,
): Promise<Service> {
  const { shutdownGracePeriod, shutdownGracePeriodCriticalPods, shutdownGracePeriodByPodPriority = [] } = config;
  const isGivenTime = shutdownGracePeriod > 0 || shutdownGracePeriodByPodPriority.length > 0;
  if (!isGivenTime || !config.features.GracefulNodeShutdown) return runTogether();
  const { createNodeShutdown, criticalLast } = await ports.loadShutdown();
  const shutdown = createNodeShutdown({
    ...common("shutdown"),
    ...observers.shutdown,
    dbus: ports.dbus,
    periods:
      shutdownGracePeriod === 0
        ? shutdownGracePeriodByPodPriority
        : criticalLast(shutdownGracePeriod, shutdownGracePeriodCriticalPods),
    pods: sync,
  });
  admission.add(shutdown.admit);
  shutdown.shuttingDown.onChange((begun) => onProblems(begun ? ["node is shutting down"] : []));
  return shutdown;
}
