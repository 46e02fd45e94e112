import { create } from "@bufbuild/protobuf";
import { LinuxContainerResourcesSchema, type LinuxContainerResources } from "@kubelet-ts/cri-client/api";
import {
  allContainers,
  cpuQuotaMicros,
  cpuShares,
  isCriticalPod,
  isSidecar,
  milliUnits,
  podLimits,
  podRequests,
  qosClass,
  wholeUnits,
  type Container,
  type Pod,
  type ResourceList,
} from "@kubelet-ts/kube-model";
import type { KernelFacts } from "../kernel.ts";
import type { PodRuntimeSettings } from "../options.ts";
import { memoryFiles, type MemorySettings } from "./memory.ts";

type CpuSettings = Pick<PodRuntimeSettings, "cpuCfsQuota" | "cpuCfsQuotaPeriodMs">;
type Limits = Pick<LinuxContainerResources, "cpuShares" | "cpuQuota" | "cpuPeriod" | "memoryLimitInBytes">;

export interface ResourceSources {
  readonly settings: CpuSettings & MemorySettings & Pick<PodRuntimeSettings, "singleProcessOomKill">;
  readonly kernel: KernelFacts;
  readonly capacity: ResourceList;
  /** A quota would only throttle a container that has its CPUs to itself. */
  readonly exclusiveCpus?: boolean;
}

const GUARANTEED_OOM_SCORE = -997n;
const BEST_EFFORT_OOM_SCORE = 1000n;
const NO_QUOTA = -1n;
const HUGE_PAGES = "hugepages-";

function limitsOf(requests: ResourceList = {}, limits: ResourceList = {}, settings: CpuSettings): Limits {
  const cpuPeriod = settings.cpuCfsQuota ? BigInt(Math.round(settings.cpuCfsQuotaPeriodMs * 1000)) : 0n;
  return {
    cpuShares: cpuShares(milliUnits(requests["cpu"] ?? limits["cpu"])),
    cpuQuota: settings.cpuCfsQuota ? cpuQuotaMicros(milliUnits(limits["cpu"]), cpuPeriod) : 0n,
    cpuPeriod,
    memoryLimitInBytes: wholeUnits(limits["memory"]),
  };
}

/** A container without a limit of its own gets its pod's. */
export function effectiveLimits(pod: Pod, container: Container): ResourceList {
  const own = Object.entries(container.resources?.limits ?? {}).filter(([, amount]) => milliUnits(amount) > 0n);
  return { ...pod.spec.resources?.limits, ...Object.fromEntries(own) };
}

function containerLimits(pod: Pod, container: Container, settings: CpuSettings): Limits {
  return limitsOf(container.resources?.requests, effectiveLimits(pod, container), settings);
}

/** The more of the node's memory a Burstable container asked for, the later the kernel kills it. */
export function oomScoreOf(pod: Pod, container: Container, capacityBytes: bigint): bigint {
  const nodeCritical = pod.spec.priorityClassName === "system-node-critical" && isCriticalPod(pod);
  if (nodeCritical || qosClass(pod) === "Guaranteed") return GUARANTEED_OOM_SCORE;
  if (qosClass(pod) === "BestEffort") return BEST_EFFORT_OOM_SCORE;

  const requestOf = ({ resources }: Container): bigint => wholeUnits(resources?.requests?.["memory"]);
  const podLevel = wholeUnits(pod.spec.resources?.requests?.["memory"]);
  const ofContainers = wholeUnits(podRequests(withSpec(pod, { resources: undefined, overhead: undefined }))["memory"]);
  const members = BigInt(allContainers(withSpec(pod, { ephemeralContainers: [] })).length);
  const share = podLevel > 0n ? (podLevel - ofContainers) / members : 0n;
  // A sidecar must not be killed before the containers that it serves.
  const floor = isSidecar(pod, container) ? pod.spec.containers.map(requestOf).reduce((a, b) => (a < b ? a : b)) : 0n;
  const request = (requestOf(container) > floor ? requestOf(container) : floor) + share;
  const score = BEST_EFFORT_OOM_SCORE - (1000n * request) / capacityBytes;
  const lowest = 1000n + GUARANTEED_OOM_SCORE;
  return score < lowest ? lowest : score === BEST_EFFORT_OOM_SCORE ? score - 1n : score;
}

function withSpec(pod: Pod, spec: Partial<Pod["spec"]>): Pod {
  return { ...pod, spec: { ...pod.spec, ...spec } };
}

/** A page size as the kernel names it, such as `2MB`. */
function pageSizeName(resource: string): string {
  let size = wholeUnits(resource.slice(HUGE_PAGES.length));
  const units = ["B", "KB", "MB", "GB", "TB", "PB"];
  for (; size >= 1024n && size % 1024n === 0n; size /= 1024n) units.shift();
  return `${size}${units[0]}`;
}

function oomGroup({ kernel, settings }: ResourceSources): Record<string, string> {
  return kernel.cgroupVersion === 2 && !settings.singleProcessOomKill ? { "memory.oom.group": "1" } : {};
}

export function containerResources(pod: Pod, container: Container, sources: ResourceSources): LinuxContainerResources {
  const { kernel, capacity, settings } = sources;
  const limits = containerLimits(pod, container, settings);
  const capacityBytes = wholeUnits(capacity["memory"]);
  return create(LinuxContainerResourcesSchema, {
    ...limits,
    ...(sources.exclusiveCpus && settings.cpuCfsQuota && { cpuQuota: NO_QUOTA }),
    oomScoreAdj: oomScoreOf(pod, container, capacityBytes),
    // Every size is listed, since a size that is left out would be unlimited.
    hugepageLimits: Object.keys(capacity)
      .filter((resource) => resource.startsWith(HUGE_PAGES))
      .map((resource) => ({
        pageSize: pageSizeName(resource),
        limit: wholeUnits(effectiveLimits(pod, container)[resource]),
      })),
    // v1 limits memory and swap together, so this means no swap.
    memorySwapLimitInBytes: kernel.limitsSwap && kernel.cgroupVersion === 1 ? limits.memoryLimitInBytes : 0n,
    unified: { ...oomGroup(sources), ...memoryFiles(pod, container, sources, capacityBytes) },
  });
}

/** The totals by which a runtime that uses virtual machines sizes the sandbox. */
export function sandboxResources(
  pod: Pod,
  sources: ResourceSources,
): Record<"resources" | "overhead", LinuxContainerResources> {
  const sized = (requests: ResourceList, limits: ResourceList): LinuxContainerResources =>
    create(LinuxContainerResourcesSchema, {
      ...limitsOf(requests, limits, sources.settings),
      unified: oomGroup(sources),
    });
  const { overhead } = pod.spec;
  const bare = withSpec(pod, { overhead: undefined });
  return {
    resources: sized(podRequests(bare), podLimits(bare)),
    overhead: overhead ? sized(overhead, overhead) : create(LinuxContainerResourcesSchema),
  };
}
