import type { Clock } from "@kubelet-ts/base";
import { isStaticPod, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import type { PodState, Stage } from "@kubelet-ts/pod-workers";
import type { Observers } from "./observers.ts";
import { USUAL_BOUNDS, type Registry } from "./registry.ts";

export interface WorkerMetrics {
  readonly onStep: Observers["podWorkers"]["onStep"];
  /** The state is undefined once the pod is gone. */
  changed(uid: PodUid, state: PodState | undefined): void;
}

interface Life {
  stage: Stage;
  /** When a source first offered it. */
  claimedAtMs?: number;
  /** The spec of its last step while running. */
  lastRun?: Pod;
}

const NAMED_REJECTIONS = new Set([
  "AppArmor",
  "Evicted",
  "InitContainerRestartPolicyForbidden",
  "InvalidNodeInfo",
  "NodeShutdown",
  "OutOfcpu",
  "OutOfephemeral-storage",
  "OutOfmemory",
  "OutOfpods",
  "PodOSNotSupported",
  "PodOSSelectorNodeLabelDoesNotMatch",
  "SupplementalGroupsPolicyNotSupported",
  "SysctlForbidden",
  "TopologyAffinityError",
  "UnexpectedAdmissionError",
]);

function rejectionLabel(reason: string): string {
  if (NAMED_REJECTIONS.has(reason)) return reason;
  return reason.startsWith("OutOf") ? "OutOfExtendedResources" : "Other";
}

function operationTypeOf(stage: Stage, pod: Pod, lastRun: Pod | undefined): string | undefined {
  if (stage === "unclaimed" || stage === "admitting") return undefined;
  if (stage !== "running") return stage === "stopping" ? "kill" : "terminated";
  if (!lastRun) return "create";
  return lastRun === pod ? "sync" : "update";
}

export function recordWorkers(registry: Registry, clock: Clock): WorkerMetrics {
  const steps = registry.histogram(
    "kubelet_pod_worker_duration_seconds",
    "Time that one step of a pod's worker took, without the slow work that it started.",
    ["operation_type"],
    USUAL_BOUNDS,
  );
  const firstSteps = registry.histogram(
    "kubelet_pod_worker_start_duration_seconds",
    "Time from a pod's arrival until it was admitted and work on it began.",
    [],
    USUAL_BOUNDS,
  );
  const sizes = registry.histogram(
    "kubelet_containers_per_pod_count",
    "Containers in each pod that has arrived.",
    [],
    [1, 2, 4, 8, 16],
  );
  const rejections = registry.counter("kubelet_admission_rejections_total", "Pods that the node refused.", ["reason"]);
  const orphans = registry.counter(
    "kubelet_orphaned_runtime_pods_total",
    "Pods found on the node that no source wanted.",
  );
  const rebirths = registry.counter(
    "kubelet_restarted_pods_total",
    "Pods that came back under the same UID before they had been removed.",
    ["static"],
  );
  const lives = new Map<PodUid, Life>();
  for (const isStatic of ["", "true"]) rebirths.add([isStatic], 0);

  function entered({ pod, stage, rejected, verdict }: PodState, before: Life | undefined): Life {
    if (stage === "admitting") {
      sizes.observe([], pod.spec.containers.length);
      if (before?.stage === "removing") rebirths.add([isStaticPod(pod) ? "true" : ""]);
      return { stage, claimedAtMs: clock.monotonicMs() };
    }
    if (before?.stage === "admitting" && rejected) rejections.add([rejectionLabel(verdict?.reason ?? "")]);
    return { ...before, stage };
  }

  return {
    changed(uid, state) {
      const before = lives.get(uid);
      if (!state) return void lives.delete(uid);
      if (state.stage === before?.stage) return;
      if (!state.wanted && (before?.stage ?? "unclaimed") === "unclaimed") orphans.add();
      lives.set(uid, entered(state, before));
    },
    onStep({ pod, stage }) {
      const startedAtMs = clock.monotonicMs();
      const life = lives.get(pod.metadata.uid);
      const type = operationTypeOf(stage, pod, life?.lastRun);
      if (type === "create" && life?.claimedAtMs !== undefined)
        firstSteps.observe([], (startedAtMs - life.claimedAtMs) / 1000);
      if (life && stage === "running") life.lastRun = pod;
      return () => {
        if (type) steps.observe([type], (clock.monotonicMs() - startedAtMs) / 1000);
      };
    },
  };
}
