import { containerRole, isSidecar, milliUnits, qosClass, type Container, type Pod } from "@kubelet-ts/kube-model";
import { sizedContainers } from "./reserve.ts";

/** Only a Guaranteed pod is pinned, and not one that is sized as a whole. */
export function isPinnable(pod: Pod): boolean {
  const { requests, limits } = pod.spec.resources ?? {};
  return qosClass(pod) === "Guaranteed" && Object.keys({ ...requests, ...limits }).length === 0;
}

/** It has ended before the next container starts, so what it holds can be used again. */
export function isPlainInit(pod: Pod, container: Container): boolean {
  return containerRole(pod, container.name) === "init" && !isSidecar(pod, container);
}

/** The most that a pod's containers need at one time. */
export function peakOf(pod: Pod, needOf: (container: Container) => number): number {
  let [lasting, peak] = [0, 0];
  for (const container of sizedContainers(pod)) {
    peak = Math.max(peak, lasting + needOf(container));
    if (!isPlainInit(pod, container)) lasting += needOf(container);
  }
  return peak;
}

/** The Go kubelet's objection to a change in what a static policy manages. */
export function objectToResize(granted: Pod, wanted: Pod, resource: "cpu" | "memory"): string | undefined {
  const requestsOf = (pod: Pod): string =>
    sizedContainers(pod)
      .map(({ resources }) => milliUnits(resources?.requests?.[resource]))
      .join();
  if (qosClass(granted) !== "Guaranteed" || requestsOf(granted) === requestsOf(wanted)) return undefined;
  const policy = resource === "cpu" ? 'CPU Manager policy "static"' : 'Memory Manager policy "Static"';
  return `Resize is infeasible for Guaranteed Pods alongside ${policy}`;
}
