import type { CriClient } from "@kubelet-ts/cri-client";
import {
  ContainerEventType,
  ContainerState,
  PodSandboxState,
  type ContainerEventResponse,
} from "@kubelet-ts/cri-client/api";
import { CRI_LABELS } from "@kubelet-ts/kube-model";
import type { Phase, Sighting } from "./inventory.ts";

export type PlegRuntime = Pick<CriClient["runtime"], "listPodSandbox" | "listContainers" | "getContainerEvents">;

const PHASE_OF_STATE: Readonly<Record<number, Phase>> = {
  [ContainerState.CONTAINER_CREATED]: "created",
  [ContainerState.CONTAINER_RUNNING]: "running",
  [ContainerState.CONTAINER_EXITED]: "exited",
};

const PHASE_OF_EVENT: Readonly<Record<number, Phase>> = {
  [ContainerEventType.CONTAINER_CREATED_EVENT]: "created",
  [ContainerEventType.CONTAINER_STARTED_EVENT]: "running",
  [ContainerEventType.CONTAINER_STOPPED_EVENT]: "exited",
  [ContainerEventType.CONTAINER_DELETED_EVENT]: "removed",
};

/** Two calls, however many pods there are. None is about a single container, so one that is stuck holds nothing up. */
export async function listSightings(runtime: PlegRuntime, signal: AbortSignal): Promise<Sighting[]> {
  const [{ items }, { containers }] = await Promise.all([
    runtime.listPodSandbox({}, { signal }),
    runtime.listContainers({}, { signal }),
  ]);
  const sightings = new Map<string, Sighting>();
  for (const { id, metadata, state } of items) {
    const phase = state === PodSandboxState.SANDBOX_READY ? "running" : "exited";
    if (metadata?.uid) sightings.set(id, { id, podUid: metadata.uid, isSandbox: true, phase });
  }
  for (const { id, podSandboxId, labels, state } of containers) {
    const podUid = sightings.get(podSandboxId)?.podUid ?? labels[CRI_LABELS.podUid];
    if (podUid) sightings.set(id, { id, podUid, isSandbox: false, phase: PHASE_OF_STATE[state] ?? "unknown" });
  }
  return [...sightings.values()];
}

/** An event names no pod once the sandbox is gone, so what is already known of the id comes first. */
export function sightingOf(event: ContainerEventResponse, known: Sighting | undefined): Sighting | undefined {
  const { containerId: id, podSandboxStatus: sandbox } = event;
  const phase = PHASE_OF_EVENT[event.containerEventType] ?? "unknown";
  if (known) return { ...known, phase };
  const podUid = sandbox?.metadata?.uid;
  return podUid ? { id, podUid, isSandbox: sandbox.id === id, phase } : undefined;
}
