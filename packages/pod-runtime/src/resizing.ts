import {
  cpuQuotaMicros,
  cpuShares,
  milliUnits,
  wholeUnits,
  type Container,
  type ObservedContainer,
  type Pod,
} from "@kubelet-ts/kube-model";
import { effectiveLimits } from "./requests/resources.ts";

const RESIZABLE = ["cpu", "memory"] as const;
export type Resizable = (typeof RESIZABLE)[number];

/** A container's requests and limits, in millicores and bytes. Zero means none. */
export type Size = Readonly<Record<Resizable, { readonly request: bigint; readonly limit: bigint }>>;

export function sizeOf(pod: Pod, container: Container): Size {
  const [requests, limits] = [container.resources?.requests ?? {}, effectiveLimits(pod, container)];
  return {
    cpu: { request: milliUnits(requests["cpu"] ?? limits["cpu"]), limit: milliUnits(limits["cpu"]) },
    memory: { request: wholeUnits(requests["memory"]), limit: wholeUnits(limits["memory"]) },
  };
}

/** Whether the status vouches that this very spec is in force. */
function isSettled({ metadata, status }: Pod): boolean {
  const resizing = status?.conditions?.some(
    ({ type }) => type === "PodResizePending" || type === "PodResizeInProgress",
  );
  return !resizing && status?.observedGeneration === metadata.generation;
}

/** For an instance that an earlier agent sized. The runtime knows all but the memory request, which the status keeps. */
function contradictions({ status }: Pod, { uri, resources: actual }: ObservedContainer, size: Size): Resizable[] {
  const statuses = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  const reported = statuses.find(({ containerID }) => containerID === uri)?.resources;
  const differs = (want: bigint, have = want): boolean => want > 0n && want !== have;
  // A negative quota is that of a container with exclusive CPUs.
  const hasQuota = actual !== undefined && actual.cpuPeriodMicros > 0n && actual.cpuQuotaMicros >= 0n;
  const quota = hasQuota ? cpuQuotaMicros(size.cpu.limit, actual.cpuPeriodMicros) : 0n;
  const contradicted = {
    cpu: differs(cpuShares(size.cpu.request), actual?.cpuShares) || differs(quota, actual?.cpuQuotaMicros),
    memory:
      differs(size.memory.limit, actual?.memoryLimitBytes) ||
      differs(size.memory.request, reported && wholeUnits(reported.requests?.["memory"])),
  };
  return RESIZABLE.filter((resource) => contradicted[resource]);
}

/**
 * Which of a running instance's resources differ from its spec. It goes by the size that the instance was last given,
 * since a runtime never sees the memory request, need not report the rest, and may have a plugin that alters it.
 */
export function staleResources(pod: Pod, container: Container, instance: ObservedContainer, given?: Size): Resizable[] {
  const size = sizeOf(pod, container);
  if (!given) return isSettled(pod) ? [] : contradictions(pod, instance, size);
  return RESIZABLE.filter(
    (each) => given[each].request !== size[each].request || given[each].limit !== size[each].limit,
  );
}
