import type { KubeletConfig } from "@kubelet-ts/config";
import type { ContainerGcPolicy } from "@kubelet-ts/pod-runtime";

const limit = (count: number): number => (count < 0 ? Infinity : count);

/** Each pod's own plan and the node's collector go by the same one. */
export function deadContainerPolicy(config: KubeletConfig): ContainerGcPolicy {
  return {
    deadInstancesKept: limit(config.maximumDeadContainersPerContainer),
    maxDeadContainers: limit(config.maximumDeadContainers),
    minDeadAgeMs: config.minimumContainerTTLDuration,
  };
}
