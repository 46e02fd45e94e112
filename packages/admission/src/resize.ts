import { isDeepStrictEqual } from "node:util";
import { qosClass, type Container, type Pod, type ResourceList } from "@kubelet-ts/kube-model";
import { demandOf, findShortages, shortageVerdict } from "./resources.ts";

type Resources = Container["resources"];

export interface ResizeRefusal {
  /** `deferred` may fit once other pods have gone; `infeasible` would not fit on an empty node. */
  readonly kind: "deferred" | "infeasible";
  readonly message: string;
}

const resizable = ({ spec }: Pod): Container[] => [...(spec.initContainers ?? []), ...spec.containers];

function withResources(pod: Pod, resourcesOf: (container: Container) => Resources): Pod {
  const replace = (container: Container): Container => ({ ...container, resources: resourcesOf(container) });
  const { containers, initContainers } = pod.spec;
  return {
    ...pod,
    spec: { ...pod.spec, containers: containers.map(replace), initContainers: initContainers?.map(replace) },
  };
}

/** The latest pod with the resources that were granted to an earlier version of it. */
export function withResourcesOf(granted: Pod, latest: Pod): Pod {
  return withResources(latest, ({ name }) => resizable(granted).find((each) => each.name === name)?.resources);
}

/** A running pod as it was last granted. Its spec may hold a resize that never was, and its status tells. */
export function asLastGranted(pod: Pod): Pod {
  const statuses = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
  return withResources(pod, ({ name, resources }) => {
    const status = statuses.find((each) => each.name === name);
    const requests = status?.allocatedResources;
    if (!requests || isDeepStrictEqual(requests, resources?.requests ?? {})) return resources;
    return { ...resources, requests, limits: (status.resources ?? resources)?.limits };
  });
}

/** Only what grows is checked, so a pod can always shrink, even on a node that is overcommitted. */
export function checkResize(
  granted: Pod,
  wanted: Pod,
  others: readonly Pod[],
  allocatable: () => ResourceList,
): ResizeRefusal | undefined {
  const before = demandOf(granted);
  const grows = (resource: string, amount: bigint): boolean => amount > (before.get(resource) ?? 0n);
  if (![...demandOf(wanted)].some(([resource, amount]) => grows(resource, amount))) return undefined;
  const shortages = findShortages(wanted, others, allocatable()).filter((each) => grows(each.resource, each.requested));
  const hopeless = shortages.findLast(({ requested, capacity }) => requested > capacity);
  if (hopeless) {
    const { resource, requested, capacity } = hopeless;
    const message = `Node didn't have enough capacity: ${resource}, requested: ${requested}, capacity: ${capacity}`;
    return { kind: "infeasible", message };
  }
  return shortages[0] && { kind: "deferred", message: shortageVerdict(shortages[0]).message };
}

/** Who is first offered room that has become free: by priority, and then Guaranteed pods before the rest. */
export function byResizePrecedence(a: Pod, b: Pod): number {
  const guaranteed = (pod: Pod): number => Number(qosClass(pod) === "Guaranteed");
  return (b.spec.priority ?? 0) - (a.spec.priority ?? 0) || guaranteed(b) - guaranteed(a);
}
