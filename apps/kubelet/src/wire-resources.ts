import { runTogether, type Service } from "@kubelet-ts/base";
import type { Pod } from "@kubelet-ts/kube-model";
import {
  createPodResourcesSocket,
  createResourceManagers,
  markUnmanaged,
  type ResourceManagers,
  type ResourceProvider,
} from "@kubelet-ts/resource-managers";
import type { PodSync } from "@kubelet-ts/pod-sync";
import type { NodeParts } from "./wire-node.ts";
import { wirePlacement } from "./wire-placement.ts";
import type { Wiring } from "./wiring.ts";

export interface ResourceParts {
  readonly managers: ResourceManagers;
  /** Without a container's name, whether any container of the pod has. */
  hasExclusiveCpus(pod: Pod, containerName?: string): boolean;
  /** Joins them to the parts that were made with them. */
  attach(node: NodeParts, pods: PodSync): Service;
}

/** `devices` are the providers that speak to plugins, which their own wiring runs. */
export async function wireResources(wiring: Wiring, devices: readonly ResourceProvider[]): Promise<ResourceParts> {
  const { config, ports, observers } = wiring;
  const common = wiring.common("resource-managers");
  const placement = await wirePlacement(wiring);
  const managers = createResourceManagers({
    ...common,
    runtime: ports.cri.runtime,
    providers: [...devices, ...(placement?.providers ?? [])],
    align: placement?.align,
  });

  async function markThoseOff(): Promise<void> {
    if (config.cpuManagerPolicy === "none") await markUnmanaged("cpu", common);
    if (config.memoryManagerPolicy === "None") await markUnmanaged("memory", common);
  }

  return {
    managers,
    hasExclusiveCpus: placement?.hasExclusiveCpus ?? (() => false),
    attach({ status }, sync) {
      placement?.checkReservedMemory(status.capacity(), status.allocatable());
      if (placement) sync.onChange((uid) => placement.notice(sync.observed(uid)));
      const socket = createPodResourcesSocket({
        ...common,
        grpc: ports.grpc,
        load: async () =>
          (await ports.loadPodResources()).podResourcesServices({
            ...observers.podResources,
            managers,
            pods: sync.admitted,
          }),
      });
      return runTogether(managers, socket, { run: markThoseOff }, ...(placement ? [placement] : []));
    },
  };
}
