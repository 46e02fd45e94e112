import {
  isExtendedResource,
  milliUnits,
  podRequests,
  wholeUnits,
  type Pod,
  type PodSpec,
  type ResourceList,
  type Verdict,
} from "@kubelet-ts/kube-model";

/** By resource name: millicores for `cpu`, and whole units for the rest. */
export type Amounts = ReadonlyMap<string, bigint>;

/** A resource of which a pod asks for more than is left. */
export interface Shortage {
  readonly resource: string;
  readonly requested: bigint;
  readonly used: bigint;
  readonly capacity: bigint;
}

/** The order decides which shortage a rejection names. */
const CORE_RESOURCES = ["pods", "cpu", "memory", "ephemeral-storage"];

const demands = new WeakMap<PodSpec, Amounts>();

function amountsOf(list: ResourceList): Map<string, bigint> {
  const amountOf = (name: string, text: string): bigint => (name === "cpu" ? milliUnits(text) : wholeUnits(text));
  return new Map(Object.entries(list).map(([name, text]) => [name, amountOf(name, text)]));
}

/** What a pod reserves, its place in the pod count included. */
export function demandOf(pod: Pod): Amounts {
  const demand = demands.get(pod.spec) ?? amountsOf(podRequests(pod)).set("pods", 1n);
  demands.set(pod.spec, demand);
  return demand;
}

export function totalDemand(pods: readonly Pod[], resource: string): bigint {
  return pods.reduce((sum, pod) => sum + (demandOf(pod).get(resource) ?? 0n), 0n);
}

export function findShortages(pod: Pod, others: readonly Pod[], allocatable: ResourceList): Shortage[] {
  const demand = demandOf(pod);
  const supply = amountsOf(allocatable);
  return [...new Set([...CORE_RESOURCES, ...demand.keys()])].flatMap((resource) => {
    const requested = demand.get(resource) ?? 0n;
    // An extended resource that the node does not list is the cluster's, and a scheduler extender accounts for it.
    if (requested === 0n || (isExtendedResource(resource) && !supply.has(resource))) return [];
    const used = totalDemand(others, resource);
    const capacity = supply.get(resource) ?? 0n;
    return used + requested > capacity ? [{ resource, requested, used, capacity }] : [];
  });
}

export function shortageVerdict({ resource, requested, used, capacity }: Shortage): Verdict {
  return {
    reason: `OutOf${resource}`,
    message: `Node didn't have enough resource: ${resource}, requested: ${requested}, used: ${used}, capacity: ${capacity}`,
  };
}
