import { isStaticPod, type ObservedPod, type PodCondition } from "@kubelet-ts/kube-model";
import type { PodState, Stage } from "@kubelet-ts/pod-workers";
import type { PodView } from "./observers.ts";
import type { LabelValues, Registry, Sample } from "./registry.ts";

const LIFECYCLES: Record<Stage, string> = {
  unclaimed: "sync",
  admitting: "sync",
  running: "sync",
  stopping: "terminating",
  releasing: "terminated",
  finished: "terminated",
  removing: "terminated",
};
const STATIC_OR_NOT = [[""], ["true"]];
const WORKING_KINDS = ["sync", "terminating", "terminated"].flatMap((lifecycle) => [
  ...["desired", "orphan"].flatMap((config) => STATIC_OR_NOT.map((isStatic) => [config, lifecycle, ...isStatic])),
  ["runtime_only", lifecycle, "unknown"],
]);

const staticLabel = ({ pod }: PodState): string => (isStaticPod(pod) ? "true" : "");
const isDesired = ({ wanted, stage }: PodState): boolean => wanted && stage !== "unclaimed";

function workingKindOf(state: PodState): string[] {
  if (state.stage === "unclaimed") return ["runtime_only", "sync", "unknown"];
  return [state.wanted ? "desired" : "orphan", LIFECYCLES[state.stage], staticLabel(state)];
}

export function addPodGauges(registry: Registry, pods: PodView): void {
  /** Counts one for each set of labels that a pod yields. Those in `always` are shown even at zero. */
  function tally(
    name: string,
    help: string,
    labelNames: string[],
    always: readonly LabelValues[],
    of: (state: PodState) => LabelValues[],
  ): void {
    registry.gauge(name, help, labelNames, () => [
      ...always.map((labels): Sample => [labels, 0]),
      ...pods
        .states()
        .flatMap(of)
        .map((labels): Sample => [labels, 1]),
    ]);
  }
  const count = (name: string, help: string, of: (state: PodState) => number | boolean): void =>
    registry.gauge(name, help, [], () => [[[], pods.states().reduce((sum, state) => sum + Number(of(state)), 0)]]);
  const observed = ({ pod }: PodState): ObservedPod => pods.observed(pod.metadata.uid);
  const conditions = ({ pod }: PodState, type: string): PodCondition[] =>
    (pods.statusOf(pod.metadata.uid)?.conditions ?? []).filter((condition) => condition.type === type);

  count("kubelet_running_pods", "Pods with a sandbox that is ready.", (state) =>
    observed(state).sandboxes.some(({ ready }) => ready),
  );
  tally(
    "kubelet_running_containers",
    "Containers in the runtime, by state.",
    ["container_state"],
    [["created"], ["running"], ["exited"]],
    (state) =>
      observed(state).containers.flatMap((container) => (container.state === "removed" ? [] : [[container.state]])),
  );
  tally("kubelet_desired_pods", "Pods that the sources have given to this node.", ["static"], STATIC_OR_NOT, (state) =>
    isDesired(state) ? [[staticLabel(state)]] : [],
  );
  tally("kubelet_active_pods", "Desired pods that have not ended.", ["static"], STATIC_OR_NOT, (state) =>
    isDesired(state) && LIFECYCLES[state.stage] !== "terminated" ? [[staticLabel(state)]] : [],
  );
  tally(
    "kubelet_working_pods",
    "Pods that have a worker, by whether they are wanted and how far their life has come.",
    ["config", "lifecycle", "static"],
    WORKING_KINDS,
    (state) => [workingKindOf(state)],
  );
  count(
    "kubelet_mirror_pods",
    "Static pods that have a mirror in the API server.",
    ({ pod }) => pods.mirrorOf(pod.metadata.uid) !== undefined,
  );
  count(
    "kubelet_managed_ephemeral_containers",
    "Ephemeral containers in the desired pods.",
    (state) => isDesired(state) && (state.pod.spec.ephemeralContainers?.length ?? 0),
  );
  count(
    "kubelet_pod_in_progress_resizes",
    "Pods whose resize was granted and is not in force yet.",
    (state) => conditions(state, "PodResizeInProgress").length,
  );
  tally("kubelet_pod_pending_resizes", "Pods whose resize has not been granted.", ["reason"], [], (state) =>
    conditions(state, "PodResizePending").map(({ reason = "" }) => [reason.toLowerCase()]),
  );
}
