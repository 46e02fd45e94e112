import { codeOf } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import { allContainers, type Pod } from "@kubelet-ts/kube-model";

export function imageNamesOf(pods: readonly Pod[]): Set<string> {
  const names = pods.flatMap((pod) => [
    ...allContainers(pod).map(({ image }) => image),
    ...(pod.spec.volumes ?? []).map(({ image }) => image?.reference),
  ]);
  return new Set(names.filter((name) => name !== undefined));
}

/** The ids of those of the named images that are on the node. Only the runtime knows what a short name stands for. */
export async function idsOf({ images }: CriClient, names: Iterable<string>, signal: AbortSignal): Promise<string[]> {
  const ids: string[] = [];
  for (const image of names) {
    try {
      const status = await images.imageStatus({ image: { image } }, { signal });
      if (status.image) ids.push(status.image.id);
    } catch (error) {
      // A pod may name an image wrongly. A runtime that does not answer, though, leaves us not knowing what is needed.
      if (codeOf(error) !== "UNKNOWN" && codeOf(error) !== "INVALID_ARGUMENT") throw error;
    }
  }
  return ids;
}

/** Every way in which the runtime's containers, dead ones included, refer to their images. */
export async function referencesOfContainers({ runtime }: CriClient, signal: AbortSignal): Promise<string[]> {
  const { containers } = await runtime.listContainers({}, { signal });
  return containers.flatMap(({ imageId, imageRef, image }) => [imageId, imageRef, image?.image ?? ""]);
}
