import { parseTime, type Clock } from "@kubelet-ts/base";
import type { CriCall } from "@kubelet-ts/cri-client";
import { isStaticPod, type Pod, type PodStatus, type PodUid } from "@kubelet-ts/kube-model";
import type { PodState } from "@kubelet-ts/pod-workers";
import { podUidOf } from "./cri-subject.ts";
import type { Registry } from "./registry.ts";

export interface StartMetrics {
  onCall(call: CriCall): void;
  /** The state is undefined once the pod is gone. */
  changed(uid: PodUid, state: PodState | undefined, status: () => PodStatus | undefined): void;
}

/** A pod whose containers have yet to start. Times are on the monotonic clock. */
interface Start {
  readonly seenAtMs: number;
  /** A pod that an earlier agent started is not measured. */
  sandboxMade: boolean;
  pulling?: { readonly fromMs: number; readonly toMs: number };
}

const START_BOUNDS = [
  0.5, 1, 2, 3, 4, 5, 6, 8, 10, 20, 30, 45, 60, 120, 180, 240, 300, 360, 480, 600, 900, 1200, 1800, 2700, 3600,
];

function isNew({ status }: Pod): boolean {
  return (status?.phase ?? "Pending") === "Pending";
}

export function recordStarts(registry: Registry, clock: Clock): StartMetrics {
  const sinceSeen = registry.histogram(
    "kubelet_pod_start_duration_seconds",
    "Time from a pod's arrival on the node until its containers had started.",
    [],
    START_BOUNDS,
  );
  const total = registry.histogram(
    "kubelet_pod_start_total_duration_seconds",
    "Time from a pod's creation until its containers had started.",
    [],
    START_BOUNDS,
  );
  const withoutPulls = registry.histogram(
    "kubelet_pod_start_sli_duration_seconds",
    "Time from a pod's creation until its containers had started, less image pulls.",
    [],
    START_BOUNDS,
  );
  let firstOnNetworkSeconds: number | undefined;
  registry.gauge(
    "kubelet_first_network_pod_start_sli_duration_seconds",
    "The start time, less image pulls, of the first pod on the pod network.",
    [],
    () => [[[], firstOnNetworkSeconds ?? 0]],
  );
  const starts = new Map<PodUid, Start>();

  function finish(pod: Pod, { seenAtMs, pulling }: Start): void {
    sinceSeen.observe([], (clock.monotonicMs() - seenAtMs) / 1000);
    const createdAtMs = parseTime(pod.metadata.creationTimestamp);
    if (createdAtMs === undefined || isStaticPod(pod)) return;
    // The API server's clock may be ahead of ours.
    const totalMs = Math.max(0, clock.nowMs() - createdAtMs);
    const netSeconds = Math.max(0, totalMs - (pulling ? pulling.toMs - pulling.fromMs : 0)) / 1000;
    total.observe([], totalMs / 1000);
    withoutPulls.observe([], netSeconds);
    if (!pod.spec.hostNetwork) firstOnNetworkSeconds ??= netSeconds;
  }

  return {
    onCall(call) {
      const start = starts.get(podUidOf(call) ?? "");
      if (!start) return;
      if (call.method === "RunPodSandbox") start.sandboxMade = true;
      if (call.method !== "PullImage") return;
      const toMs = clock.monotonicMs();
      start.pulling = { fromMs: Math.min(start.pulling?.fromMs ?? toMs, toMs - call.durationMs), toMs };
    },
    changed(uid, state, status) {
      const start = starts.get(uid);
      if (state?.stage === "admitting") {
        if (!start && isNew(state.pod)) starts.set(uid, { seenAtMs: clock.monotonicMs(), sandboxMade: false });
        return;
      }
      if (!start) return;
      const hasStarted = status()?.phase === "Running";
      if (state && hasStarted && start.sandboxMade) finish(state.pod, start);
      if (hasStarted || state?.stage !== "running") starts.delete(uid);
    },
  };
}
