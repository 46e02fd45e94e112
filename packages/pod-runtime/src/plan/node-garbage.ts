import {
  isStaticPod,
  type ObservedContainer,
  type ObservedPod,
  type ObservedSandbox,
  type Pod,
} from "@kubelet-ts/kube-model";
import {
  deadInstances,
  emptySandboxes,
  isOldEnough,
  isSurplus,
  type DeadInstance,
  type GarbagePolicy,
} from "./garbage.ts";

export interface ContainerGcPolicy extends GarbagePolicy {
  /** For the whole node. */
  readonly maxDeadContainers: number;
}

export interface Tenant {
  readonly pod: Pod;
  readonly observed: ObservedPod;
  /** It has ended, and nothing of it will run again. */
  readonly finished: boolean;
}

export interface NodeGarbage {
  readonly containers: readonly { readonly pod: Pod; readonly instance: ObservedContainer }[];
  readonly sandboxes: readonly ObservedSandbox[];
}

/**
 * What goes from the whole node: the surplus of each container, and then, above the node's limit, earlier instances
 * before last ones and old before new. When `shortOfDisk`, finished pods keep nothing. Pure.
 */
export function planNodeGarbage(
  tenants: readonly Tenant[],
  policy: ContainerGcPolicy,
  shortOfDisk: boolean,
  nowMs: number,
): NodeGarbage {
  type Dead = DeadInstance & Tenant;
  const dead = tenants.flatMap((tenant) => deadInstances(tenant.observed).map((one): Dead => ({ ...tenant, ...one })));
  // A last instance is what says that a container has run. Only the API's record of a pod's end can stand in for it.
  const isRemovable = (one: Dead): boolean =>
    isOldEnough(one, policy, nowMs) && (one.newer > 0 || (one.finished && !isStaticPod(one.pod)));
  const isUnwanted = (one: Dead): boolean => isSurplus(one, policy) || (shortOfDisk && one.finished);

  const removable = dead.filter(isRemovable);
  const unwanted = removable.filter(isUnwanted);
  const overLimit = removable
    .filter((one) => !isUnwanted(one))
    .toSorted((a, b) => Math.sign(b.newer) - Math.sign(a.newer) || a.instance.createdAtMs - b.instance.createdAtMs)
    .slice(0, Math.max(0, dead.length - unwanted.length - policy.maxDeadContainers));
  return {
    containers: [...unwanted, ...overLimit].map(({ pod, instance }) => ({ pod, instance })),
    sandboxes: tenants.filter(({ finished }) => finished).flatMap(({ observed }) => emptySandboxes(observed)),
  };
}
