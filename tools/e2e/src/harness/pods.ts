import { facts } from "@kubelet-ts/dev/cluster";
import type { V1Container, V1ContainerStatus, V1Pod, V1PodCondition, V1PodSpec } from "@kubernetes/client-node";

/** Runs until it is told to stop. A shell that is process 1 ignores SIGTERM unless it sets a trap. */
export const idle = "trap 'exit 0' TERM; sleep 2147483647 & wait";

/** As `idle`, but a stop is a failure. The Go kubelet reports an evicted pod that exits with 0 as Succeeded. */
export const idleUntilKilled = "trap 'exit 1' TERM; sleep 2147483647 & wait";

/** Serves /www on port 80. */
export const serve = `httpd -h /www; ${idle}`;

export function container(script: string = idle, fields: Partial<V1Container> = {}): V1Container {
  return { name: "main", image: facts.image, command: ["sh", "-c", script], ...fields };
}

export function podSpec(spec: Partial<V1PodSpec> = {}): V1PodSpec {
  return { containers: [container()], terminationGracePeriodSeconds: 5, ...spec };
}

export function statusOf(pod: V1Pod | undefined, name = "main"): V1ContainerStatus | undefined {
  const { initContainerStatuses = [], containerStatuses = [], ephemeralContainerStatuses = [] } = pod?.status ?? {};
  return [...initContainerStatuses, ...containerStatuses, ...ephemeralContainerStatuses].find(
    (status) => status.name === name,
  );
}

export function conditionOf(pod: V1Pod | undefined, type: string): V1PodCondition | undefined {
  return pod?.status?.conditions?.find((condition) => condition.type === type);
}

export function isReady(pod: V1Pod): boolean {
  return conditionOf(pod, "Ready")?.status === "True";
}

export function isRunning(pod: V1Pod): boolean {
  return statusOf(pod)?.state?.running !== undefined;
}

export function isFinished(pod: V1Pod): boolean {
  return pod.status?.phase === "Succeeded" || pod.status?.phase === "Failed";
}

export function waitsFor(reason: string, name?: string): (pod: V1Pod) => boolean {
  return (pod) => statusOf(pod, name)?.state?.waiting?.reason === reason;
}

export function hasRestarted(times = 1, name?: string): (pod: V1Pod) => boolean {
  return (pod) => (statusOf(pod, name)?.restartCount ?? 0) >= times;
}

export function uidOf(pod: V1Pod): string {
  return pod.metadata?.uid ?? "";
}

export function folderOf(pod: V1Pod): string {
  return `/var/lib/kubelet/pods/${uidOf(pod)}`;
}

/** A pod that takes some seconds to stop, and writes each step to `journal` in a folder of the node. */
export function slowToStop(label: string, folder: string, seconds = 4): Partial<V1PodSpec> {
  const note = (step: string): string => `echo ${step} ${label} >>/v/journal`;
  const stop = `trap '' TERM; ${note("stopping")}; sleep ${seconds}; ${note("stopped")}; exit`;
  const script = `trap "${stop}" TERM; ${note("start")}; sleep 2147483647 & wait`;
  return {
    terminationGracePeriodSeconds: 120,
    containers: [container(script, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", hostPath: { path: folder } }],
  };
}
