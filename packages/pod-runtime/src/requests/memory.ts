import { isCriticalPod, qosClass, wholeUnits, type Container, type Pod } from "@kubelet-ts/kube-model";
import type { KernelFacts } from "../kernel.ts";
import type { PodRuntimeSettings } from "../options.ts";

export type MemorySettings = Pick<PodRuntimeSettings, "swapBytes" | "memoryQos">;

/** A container gets the share of the swap that it asked for of the memory, unless it must never be slow. */
function swapOf(pod: Pod, request: bigint, limit: bigint, swapBytes: bigint, capacityBytes: bigint): bigint {
  if (qosClass(pod) !== "Burstable" || isCriticalPod(pod) || request === limit || request > capacityBytes) return 0n;
  return BigInt(Math.trunc((Number(request) / Number(capacityBytes)) * Number(swapBytes)));
}

/** Values that mean "none" are sent too, since a resize must be able to take back the others. */
function qosFiles(request: bigint, limit: bigint, { memoryQos }: MemorySettings): Record<string, string> {
  if (!memoryQos) return {};
  const { throttlingFactor, nodeBytes, pageSize } = memoryQos;
  const throttleFrom = Number(request) + Number((limit || nodeBytes) - request) * throttlingFactor;
  const high = BigInt(Math.floor(throttleFrom / pageSize) * pageSize);
  return { "memory.min": `${request}`, "memory.high": request !== limit && high > request ? `${high}` : "max" };
}

/** The files of a container's v2 cgroup that say how its memory is swapped, protected and throttled. */
export function memoryFiles(
  pod: Pod,
  { resources }: Container,
  { kernel, settings }: { kernel: KernelFacts; settings: MemorySettings },
  capacityBytes: bigint,
): Record<string, string> {
  if (kernel.cgroupVersion === 1) return {};
  const [request, limit] = [wholeUnits(resources?.requests?.["memory"]), wholeUnits(resources?.limits?.["memory"])];
  const swap = swapOf(pod, request, limit, settings.swapBytes, capacityBytes);
  return { ...(kernel.limitsSwap && { "memory.swap.max": `${swap}` }), ...qosFiles(request, limit, settings) };
}
