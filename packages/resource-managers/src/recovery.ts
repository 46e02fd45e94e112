import type { Logger } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import { ContainerState } from "@kubelet-ts/cri-client/api";
import { CRI_LABELS } from "@kubelet-ts/kube-model";
import type { FoundContainer, ResourceProvider } from "./provider.ts";

export type ContainerLister = Pick<CriClient["runtime"], "listContainers">;

/** Oldest first. What lacks a kubelet's labels is not ours. */
export async function findContainers(
  runtime: ContainerLister,
  signal: AbortSignal,
  filter?: { state: { state: ContainerState } },
): Promise<FoundContainer[]> {
  const { containers } = await runtime.listContainers({ filter }, { signal });
  return containers
    .toSorted((a, b) => Number(a.createdAt - b.createdAt))
    .flatMap(({ id, labels, annotations, state }) => {
      const [podUid, name] = [labels[CRI_LABELS.podUid], labels[CRI_LABELS.containerName]];
      return podUid && name
        ? [{ id, podUid, name, annotations, alive: state !== ContainerState.CONTAINER_EXITED }]
        : [];
    });
}

/** Gives the function that lets each provider recover, and that does nothing once all have. */
export function createRecovery(
  providers: readonly ResourceProvider[],
  runtime: ContainerLister,
  logger: Logger,
): (signal: AbortSignal) => Promise<void> {
  const pending = new Set(providers.filter((provider) => provider.recover));
  return async (signal) => {
    if (pending.size === 0) return;
    const containers = await findContainers(runtime, signal);
    try {
      for (const provider of pending) {
        await provider.recover?.(containers, signal);
        pending.delete(provider);
      }
    } catch (error) {
      if (!signal.aborted) logger.error("Cannot tell which hardware is in use, so no pod is started yet", error);
      throw error;
    }
  };
}
