import type { Container, Pod, Verdict } from "@kubelet-ts/kube-model";
import type { ResourceProvider } from "./provider.ts";
import type { TopologyHint } from "./topology/hints.ts";

/** Has `reserve` called for each of a pod's containers with its place, until something is refused. */
export type Aligner = (
  pod: Pod,
  providers: readonly ResourceProvider[],
  reserve: (container: Container, affinity?: TopologyHint) => Verdict | undefined,
) => Verdict | undefined;

/** Ephemeral containers get no hardware of their own. */
export const sizedContainers = ({ spec }: Pod): Container[] => [...(spec.initContainers ?? []), ...spec.containers];

/** The first refusal. The items after it are not tried. */
export function firstRefusal<T>(items: readonly T[], attempt: (item: T) => Verdict | undefined): Verdict | undefined {
  for (const item of items) {
    const verdict = attempt(item);
    if (verdict) return verdict;
  }
  return undefined;
}

export const unaligned: Aligner = (pod, _, reserve) => firstRefusal(sizedContainers(pod), (each) => reserve(each));

/** All or nothing. */
export function reserveForNew(pod: Pod, providers: readonly ResourceProvider[], align: Aligner): Verdict | undefined {
  const verdict = align(pod, providers, (container, affinity) =>
    firstRefusal(providers, (provider) => provider.reserve?.({ pod, container, affinity, adopted: false })),
  );
  if (verdict) for (const provider of providers) provider.release?.(pod.metadata.uid);
  return verdict;
}

/** As much as can be had. It gives the first refusal, if there was one. */
export function reserveForAdopted(
  pod: Pod,
  providers: readonly ResourceProvider[],
  align: Aligner,
): Verdict | undefined {
  let refusal: Verdict | undefined;
  const reserve = (container: Container, affinity?: TopologyHint): undefined => {
    for (const provider of providers) {
      const verdict = provider.reserve?.({ pod, container, affinity, adopted: true });
      refusal ??= verdict;
    }
  };
  if (align(pod, providers, reserve)) unaligned(pod, providers, reserve);
  return refusal;
}
