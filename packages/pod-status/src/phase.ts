import { isSidecar, type ContainerStatus, type Pod } from "@kubelet-ts/kube-model";
import { NOT_LOCATED } from "./container-status.ts";

/** In the order of the pod's spec. */
export interface ContainerStatuses {
  readonly init: ContainerStatus[];
  readonly main: ContainerStatus[];
}

export type Outcome = "Succeeded" | "Failed";

const hasRun = ({ state, lastState }: ContainerStatus): boolean => !state?.waiting || Boolean(lastState?.terminated);

/** Undefined if the container runs, or never has. */
function lastExitCode({ state, lastState }: ContainerStatus): number | undefined {
  return (state?.waiting ? lastState : state)?.terminated?.exitCode;
}

export function isSidecarStatus(pod: Pod, { name }: ContainerStatus): boolean {
  return pod.spec.initContainers?.some((container) => container.name === name && isSidecar(pod, container)) ?? false;
}

/** The init containers that the main ones still wait for. Once a main one has run, the pod stays initialized. */
export function incompleteInit(pod: Pod, { init, main }: ContainerStatuses): ContainerStatus[] {
  if (main.some(hasRun)) return [];
  return init.filter((status) => !(isSidecarStatus(pod, status) ? status.started : status.ready));
}

export function livePhase({ main }: ContainerStatuses): "Pending" | "Running" {
  return main.every(hasRun) ? "Running" : "Pending";
}

/** What the containers of a pod that will not restart them add up to, if they have said enough. */
export function outcomeOf(pod: Pod, { init, main }: ContainerStatuses): Outcome | undefined {
  const exitCodes = main.map(lastExitCode);
  if (!exitCodes.includes(undefined)) return exitCodes.every((code) => code === 0) ? "Succeeded" : "Failed";
  const initFailed = init.some((status) => !isSidecarStatus(pod, status) && (lastExitCode(status) ?? 0) !== 0);
  return initFailed && pod.spec.restartPolicy === "Never" ? "Failed" : undefined;
}

function closed(status: ContainerStatus): ContainerStatus {
  if (status.state?.terminated) return status;
  return { ...status, state: NOT_LOCATED, ready: false, started: status.started && false };
}

/** In a pod that has ended, a container whose turn had come is terminated. Those behind it are left waiting. */
export function closeContainers(pod: Pod, statuses: ContainerStatuses): ContainerStatuses {
  const initialized = incompleteInit(pod, statuses).length === 0;
  const lastReached = initialized ? Infinity : Math.max(0, statuses.init.findLastIndex(hasRun));
  return {
    init: statuses.init.map((status, index) => (index <= lastReached ? closed(status) : status)),
    main: initialized ? statuses.main.map(closed) : statuses.main,
  };
}
