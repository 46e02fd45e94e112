import { formatTime } from "@kubelet-ts/base";
import {
  allContainers,
  containerRole,
  hasEnded,
  isSidecar,
  type Container,
  type ContainerState,
  type ContainerStatus,
  type ObservedContainer,
  type Pod,
} from "@kubelet-ts/kube-model";
import { containerResources } from "./container-resources.ts";
import type { PodReport } from "./report.ts";

function unknownEnd(message: string): ContainerState {
  return { terminated: { exitCode: 137, reason: "ContainerStatusUnknown", message } };
}

export const NOT_LOCATED = unknownEnd("The container could not be located when the pod was terminated");
const LOST_WHILE_RUNNING = unknownEnd(
  "The container could not be located when the pod was deleted.  The container used to be Running",
);

/** The reasons of a container that waits only for its turn. */
export const ROUTINE_REASONS = { plain: "ContainerCreating", withInit: "PodInitializing" } as const;

function awaitingTurn({ spec }: Pod): ContainerState {
  return { waiting: { reason: spec.initContainers?.length ? ROUTINE_REASONS.withInit : ROUTINE_REASONS.plain } };
}

const timeOf = (epochMs: number): string | undefined => (epochMs > 0 ? formatTime(epochMs) : undefined);

/** A pod's containers share this evenly, so that what they write cannot bloat its object. */
const MAX_MESSAGE_BYTES_PER_POD = 12 * 1024;

function shareOf(pod: Pod, message: string): string {
  const room = new Uint8Array(Math.floor(MAX_MESSAGE_BYTES_PER_POD / allContainers(pod).length));
  return message.slice(0, new TextEncoder().encodeInto(message, room).read);
}

function endOf(pod: Pod, instance: ObservedContainer): ContainerState {
  const identity = { containerID: instance.uri, startedAt: timeOf(instance.startedAtMs) };
  if (instance.state !== "exited" && instance.finishedAtMs === 0) {
    return { terminated: { exitCode: 137, ...NOT_LOCATED.terminated, ...identity } };
  }
  return {
    terminated: {
      ...identity,
      exitCode: instance.exitCode,
      reason: instance.reason || undefined,
      message: instance.message ? shareOf(pod, instance.message) : undefined,
      finishedAt: timeOf(instance.finishedAtMs),
    },
  };
}

function stateOf(pod: Pod, instance: ObservedContainer, previous: ContainerStatus | undefined): ContainerState {
  if (hasEnded(instance)) return endOf(pod, instance);
  if (instance.state === "running") return { running: { startedAt: timeOf(instance.startedAtMs) } };
  const hadStarted = previous?.containerID === instance.uri && !previous.state?.waiting;
  return instance.state === "unknown" && hadStarted ? endOf(pod, instance) : awaitingTurn(pod);
}

/** How the instance before this one ended. The previous status remembers it after the runtime has let it go. */
function lastStateOf(
  pod: Pod,
  instance: ObservedContainer,
  older?: ObservedContainer,
  previous?: ContainerStatus,
): ContainerState {
  const ended = older && hasEnded(older) ? endOf(pod, older) : undefined;
  if (ended) return ended;
  if (previous?.containerID !== instance.uri) {
    if (previous?.state?.terminated) return previous.state;
    if (previous?.state?.running) return LOST_WHILE_RUNNING;
  }
  const remembered = previous?.lastState ?? {};
  return remembered.terminated?.containerID === instance.uri ? {} : remembered;
}

function ofInstance(
  { pod, resize }: PodReport,
  container: Container,
  [instance, older]: readonly [ObservedContainer, ObservedContainer | undefined],
  previous: ContainerStatus | undefined,
): ContainerStatus {
  const { user } = instance;
  const mayLag = resize?.inProgress && instance.state === "running" && previous?.containerID === instance.uri;
  return {
    name: container.name,
    state: stateOf(pod, instance, previous),
    lastState: lastStateOf(pod, instance, older, previous),
    ready: false,
    restartCount: Math.max(instance.restartCount, previous?.restartCount ?? 0),
    image: instance.image || (container.image ?? ""),
    imageID: instance.imageRef,
    containerID: instance.uri,
    ...containerResources(container, instance, mayLag ? previous.resources : undefined),
    user: user && { linux: { uid: user.uid, gid: user.gid, supplementalGroups: [...user.supplementalGroups] } },
  };
}

/** A container of which the runtime has nothing: it has not been created yet, or has been removed or lost. */
function ofAbsent({ pod, stage }: PodReport, container: Container, previous?: ContainerStatus): ContainerStatus {
  if (previous?.state?.terminated) return previous;
  const wasLost = previous?.state?.running !== undefined;
  const restarts = wasLost && stage === "running" && (container.restartPolicy ?? pod.spec.restartPolicy) !== "Never";
  return {
    name: container.name,
    state: awaitingTurn(pod),
    lastState: wasLost ? LOST_WHILE_RUNNING : (previous?.lastState ?? {}),
    ready: false,
    restartCount: (previous?.restartCount ?? 0) + (restarts ? 1 : 0),
    image: container.image ?? "",
    imageID: "",
  };
}

function withWait(status: ContainerStatus, { waits, stage }: PodReport): ContainerStatus {
  const wait = stage === "running" ? waits.find(({ container }) => container === status.name) : undefined;
  if (!wait || status.state?.running) return status;
  return {
    ...status,
    state: { waiting: { reason: wait.reason, message: wait.message || undefined } },
    lastState: status.state?.terminated ? status.state : status.lastState,
  };
}

/** Undoes `withWait`, which shows a dead container's own end as its last state. */
function withoutWait(status: ContainerStatus): ContainerStatus {
  const { containerID, state, lastState } = status;
  const isOwnEnd = state?.waiting && containerID && lastState?.terminated?.containerID === containerID;
  return isOwnEnd ? { ...status, state: lastState, lastState: {} } : status;
}

function readiness(
  { pod, probes }: PodReport,
  container: Container,
  { state }: ContainerStatus,
  instance: ObservedContainer | undefined,
): Pick<ContainerStatus, "ready" | "started"> {
  const role = containerRole(pod, container.name);
  if (role === "ephemeral") return { ready: false };
  if (role === "init" && !isSidecar(pod, container)) {
    return { ready: state?.terminated?.exitCode === 0, started: state?.running !== undefined };
  }
  const verdict = instance && state?.running ? probes.get(instance.id) : undefined;
  const started = verdict?.started ?? false;
  return { ready: started && verdict?.ready === true, started };
}

function mountsOf({ volumeMounts }: Container, instance?: ObservedContainer): ContainerStatus["volumeMounts"] {
  return volumeMounts?.map(({ name, mountPath, readOnly, recursiveReadOnly }) => {
    if (!readOnly) return { name, mountPath };
    const recursive = recursiveReadOnly === "Enabled" || instance?.recursiveReadOnlyPaths.includes(mountPath);
    return { name, mountPath, readOnly, recursiveReadOnly: recursive ? "Enabled" : "Disabled" };
  });
}

/**
 * Newest first. A restart shows only once its start has succeeded or failed, as with the Go kubelet: clients take a
 * higher restart count to mean that the state beside it is the outcome.
 */
function instancesToShow(
  { observed, waits, stage }: PodReport,
  container: Container,
  previous?: ContainerStatus,
): ObservedContainer[] {
  const instances = observed.containers.filter(({ name }) => name === container.name);
  const [newest, older] = instances;
  if (stage !== "running" || newest?.state !== "created" || !older || !hasEnded(older)) return instances;
  const isUnderWay = previous?.containerID !== newest.uri && !waits.some((wait) => wait.container === container.name);
  return isUnderWay ? instances.slice(1) : instances;
}

export function containerStatus(report: PodReport, container: Container, shown?: ContainerStatus): ContainerStatus {
  const previous = shown && withoutWait(shown);
  const [instance, older] = instancesToShow(report, container, previous);
  const found = instance
    ? ofInstance(report, container, [instance, older], previous)
    : ofAbsent(report, container, previous);
  const status = withWait(found, report);
  return { ...status, ...readiness(report, container, status, instance), volumeMounts: mountsOf(container, instance) };
}
