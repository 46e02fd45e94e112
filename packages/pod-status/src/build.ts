import { formatTime } from "@kubelet-ts/base";
import {
  isStaticPod,
  isTerminalPhase,
  qosClass,
  type Container,
  type ContainerStatus,
  type PodStatus,
} from "@kubelet-ts/kube-model";
import { podAddresses } from "./addresses.ts";
import { podConditions } from "./conditions.ts";
import { containerStatus } from "./container-status.ts";
import { conditionOf } from "./ownership.ts";
import { closeContainers, livePhase, outcomeOf, type ContainerStatuses, type Outcome } from "./phase.ts";
import { hasStopped, type PodReport } from "./report.ts";

export interface BuildContext {
  /** The last status that was built or, after a restart, the kubelet's part of the API's. */
  readonly previous: PodStatus;
  /** The API's newest copy, for readiness gates and for a final phase that a controller has set. */
  readonly inApi?: PodStatus;
  readonly nodeIps: readonly string[];
  readonly nowMs: number;
}

type Ending = Pick<PodStatus, "phase" | "reason" | "message">;

export function allContainerStatuses(status: PodStatus): ContainerStatus[] {
  const { initContainerStatuses = [], containerStatuses = [], ephemeralContainerStatuses = [] } = status;
  return [...initContainerStatuses, ...containerStatuses, ...ephemeralContainerStatuses];
}

export function showsRunningContainer(status: PodStatus): boolean {
  return allContainerStatuses(status).some(({ state }) => state?.running);
}

/** A pod's last word. It stays as it is when the dead containers that it tells of are collected. */
function isFinal(status: PodStatus): boolean {
  const hasSandbox = conditionOf(status, "PodReadyToStartContainers")?.status === "True";
  return isTerminalPhase(status.phase) && !hasSandbox && !showsRunningContainer(status);
}

/** A final phase that was given earlier. A mirror pod's does not count, since its static pod may run again. */
function earlierEnding({ pod }: PodReport, { previous, inApi }: BuildContext): Ending | undefined {
  const ended = [isStaticPod(pod) ? undefined : inApi, previous].find((status) => isTerminalPhase(status?.phase));
  return ended && { phase: ended.phase, reason: ended.reason, message: ended.message };
}

/** Scripts pick a status by its index, so the order is that of the Go kubelet: by name, except for init containers. */
const byName = (a: ContainerStatus, b: ContainerStatus): number => (a.name < b.name ? -1 : 1);

function expectedOutcome(report: PodReport, containers: ContainerStatuses, earlier?: Ending): Outcome | undefined {
  if (earlier) return earlier.phase === "Succeeded" ? "Succeeded" : "Failed";
  if (report.stage === "running") return undefined;
  return report.verdict ? "Failed" : outcomeOf(report.pod, containers);
}

function causeOf({ verdict, rejected }: PodReport): Pick<Ending, "reason" | "message"> {
  return {
    reason: verdict?.reason,
    message: verdict && rejected ? `Pod was rejected: ${verdict.message}` : verdict?.message,
  };
}

function phaseOf(report: PodReport, containers: ContainerStatuses, outcome: Outcome | undefined): Ending {
  if (!hasStopped(report)) return { phase: livePhase(containers) };
  return { phase: outcome ?? "Failed", ...causeOf(report) };
}

/** The kubelet's part of a pod's status, as the Go kubelet would write it. */
export function buildPodStatus(report: PodReport, context: BuildContext): PodStatus {
  const { pod, verdict } = report;
  const { previous, inApi } = context;
  const earlier = earlierEnding(report, context);
  if (isFinal(previous) && earlier?.phase === previous.phase) return previous;

  const now = formatTime(context.nowMs);
  const common = {
    observedGeneration: pod.metadata.generation || undefined,
    startTime: previous.startTime ?? now,
    qosClass: qosClass(pod),
  };
  // One that is turned away after it has run, as after a reboot, keeps its history and is stopped first.
  const hasRun = report.observed.containers.length + report.observed.sandboxes.length > 0;
  if (report.rejected && verdict && !earlier && !hasRun) return { ...common, phase: "Failed", ...causeOf(report) };

  const before = new Map(allContainerStatuses(previous).map((status) => [status.name, status]));
  const statusesOf = (containers: readonly Container[] = []): ContainerStatus[] =>
    containers.map((container) => containerStatus(report, container, before.get(container.name)));
  const found = { init: statusesOf(pod.spec.initContainers), main: statusesOf(pod.spec.containers) };
  const ephemeral = statusesOf(pod.spec.ephemeralContainers);
  const outcome = expectedOutcome(report, found, earlier);
  const { init, main } = hasStopped(report) ? closeContainers(pod, found) : found;
  return {
    ...common,
    ...(earlier ?? phaseOf(report, found, outcome)),
    conditions: podConditions({ report, containers: found, outcome, previous, inApi, now }),
    ...podAddresses(report, previous, context.nodeIps),
    initContainerStatuses: init.length > 0 ? init : undefined,
    containerStatuses: main.toSorted(byName),
    ephemeralContainerStatuses: ephemeral.length > 0 ? ephemeral.toSorted(byName) : undefined,
  };
}
