import { runTogether, type Service } from "@kubelet-ts/base";
import type { Pod } from "@kubelet-ts/kube-model";
import { createResourceManagers, type ResourceManagers, type ResourceProvider } from "@kubelet-ts/resource-managers";
import type { Wiring } from "./wiring.ts";

export interface ResourceParts extends Service {
  readonly managers: ResourceManagers;
  /** Without a container's name, whether any container of the pod has. */
  hasExclusiveCpus(pod: Pod, containerName?: string): boolean;
}

/** `devices` are the providers that speak to plugins, which their own wiring runs. */
export async function wireResources(
  { ports, common }: Wiring,
  devices: readonly ResourceProvider[],
): Promise<ResourceParts> {
  const { runtime } = ports.cri;
  const managers = createResourceManagers({ ...common("resource-managers"), runtime, providers: devices });
  return { ...runTogether(managers), managers, hasExclusiveCpus: () => false };
}
