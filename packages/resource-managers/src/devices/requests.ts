import { isExtendedResource, wholeUnits, type Container, type Pod } from "@kubelet-ts/kube-model";
import { sizedContainers } from "../reserve.ts";

/** How many units of each extended resource. Such a request always equals its limit. */
export function countsOf({ resources }: Container): Map<string, number> {
  const extended = Object.entries(resources?.limits ?? {}).filter(([name]) => isExtendedResource(name));
  const counts = extended.map(([name, amount]) => [name, Number(wholeUnits(amount))] as const);
  return new Map(counts.filter(([, count]) => count > 0));
}

export function extendedResourcesOf(pod: Pod): string[] {
  return [...new Set(sizedContainers(pod).flatMap((container) => [...countsOf(container).keys()]))];
}
