import type { Container, Pod, PodStatus, PodUid } from "./api.ts";

/** The annotations by which kubelets and kubeadm know where a pod came from. */
export const CONFIG_ANNOTATIONS = {
  source: "kubernetes.io/config.source",
  hash: "kubernetes.io/config.hash",
  mirror: "kubernetes.io/config.mirror",
  seen: "kubernetes.io/config.seen",
} as const;

/** The values of `config.source`. `http` is the manifest URL, and `endpoint` the node's own API. */
export const POD_SOURCES = ["api", "file", "http", "endpoint"] as const;
export type PodSourceName = (typeof POD_SOURCES)[number];

const SYSTEM_CRITICAL_PRIORITY = 2_000_000_000;
const DEFAULT_GRACE_SECONDS = 30;

export function sourceOf(pod: Pod): PodSourceName {
  const source = pod.metadata.annotations?.[CONFIG_ANNOTATIONS.source];
  return POD_SOURCES.find((name) => name === source) ?? "api";
}

export function isStaticPod(pod: Pod): boolean {
  return sourceOf(pod) !== "api";
}

export function isMirrorPod(pod: Pod): boolean {
  return pod.metadata.annotations?.[CONFIG_ANNOTATIONS.mirror] !== undefined;
}

/** Critical pods are spared by eviction and may preempt others. */
export function isCriticalPod(pod: Pod): boolean {
  return isStaticPod(pod) || (pod.spec.priority ?? 0) >= SYSTEM_CRITICAL_PRIORITY;
}

/** `namespace/name`, for logs and for finding a pod by name. */
export function podKey(pod: Pod): string {
  return `${pod.metadata.namespace}/${pod.metadata.name}`;
}

/** `name_namespace(uid)`, as the Go kubelet's messages name a pod. */
export function describePod({ metadata }: Pod): string {
  return `${metadata.name}_${metadata.namespace}(${metadata.uid})`;
}

export function isTerminalPhase(phase: PodStatus["phase"]): boolean {
  return phase === "Succeeded" || phase === "Failed";
}

/** An init container that keeps running beside the others. */
export function isSidecar(pod: Pod, container: Container): boolean {
  return container.restartPolicy === "Always" && containerRole(pod, container.name) === "init";
}

export function containerRole({ spec }: Pod, name: string): "init" | "main" | "ephemeral" {
  if (spec.initContainers?.some((container) => container.name === name)) return "init";
  return spec.ephemeralContainers?.some((container) => container.name === name) ? "ephemeral" : "main";
}

/** Init, main and ephemeral containers, in that order. */
export function allContainers({ spec }: Pod): Container[] {
  return [...(spec.initContainers ?? []), ...spec.containers, ...(spec.ephemeralContainers ?? [])];
}

export function findContainer(pod: Pod, name: string): Container | undefined {
  return allContainers(pod).find((container) => container.name === name);
}

/** The deletion's grace period if the pod is being deleted, or else the spec's. */
export function graceSeconds({ metadata, spec }: Pod): number {
  return metadata.deletionGracePeriodSeconds ?? spec.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
}

/** The stand-in for a pod whose leftovers tell only its UID. */
export function namelessPod(uid: PodUid): Pod {
  return { metadata: { name: "unknown", namespace: "unknown", uid }, spec: { containers: [] } };
}
