import type { PodUid } from "@kubelet-ts/kube-model";
import type { ProbeReport } from "@kubelet-ts/prober";
import { USUAL_BOUNDS, type Registry } from "./registry.ts";

export interface ProbeMetrics {
  onProbe(report: ProbeReport): void;
  /** Drops the pod's series. */
  forget(uid: PodUid): void;
}

const TYPES = { liveness: "Liveness", readiness: "Readiness", startup: "Startup" };
const RESULTS: readonly ProbeReport["result"][] = ["successful", "failed", "unknown"];

export function recordProbes(registry: Registry): ProbeMetrics {
  const byProbe = ["container", "namespace", "pod", "probe_type"];
  const results = registry.counter("prober_probe_total", "Probes of a container, by result.", [
    ...byProbe,
    "pod_uid",
    "result",
  ]);
  const durations = registry.histogram(
    "prober_probe_duration_seconds",
    "Time that a probe took, unless it failed.",
    byProbe,
    USUAL_BOUNDS,
  );
  const probed = new Map<PodUid, { namespace: string; name: string; containers: Set<string> }>();

  return {
    onProbe({ pod, containerName, type, result, durationMs }) {
      const { namespace, name, uid } = pod.metadata;
      const known = probed.get(uid) ?? { namespace, name, containers: new Set() };
      probed.set(uid, known);
      known.containers.add(containerName);
      const labels = [containerName, namespace, name, TYPES[type]];
      results.add([...labels, uid, result]);
      if (result !== "failed") durations.observe(labels, durationMs / 1000);
    },
    forget(uid) {
      const known = probed.get(uid);
      if (!known) return;
      probed.delete(uid);
      for (const container of known.containers) {
        for (const type of Object.values(TYPES)) {
          const labels = [container, known.namespace, known.name, type];
          durations.drop(labels);
          for (const result of RESULTS) results.drop([...labels, uid, result]);
        }
      }
    },
  };
}
