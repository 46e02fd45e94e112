import { messageOf, type Logger } from "@kubelet-ts/base";
import type { PodUid } from "@kubelet-ts/kube-model";
import type { FoundContainer } from "../provider.ts";

export interface AnnotationReading<Holding> {
  annotation: string;
  /** Throws for what it cannot read. */
  decode(json: unknown): Holding;
  /** With a sound checkpoint, only a container that is alive can know better. */
  hasCheckpoint: boolean;
  logger: Logger;
}

/** By pod, what the newest of its containers says that the pod holds. The containers come oldest first. */
export function readAnnotations<Holding>(
  containers: readonly FoundContainer[],
  { annotation, decode, hasCheckpoint, logger }: AnnotationReading<Holding>,
): Map<PodUid, Holding> {
  const holdings = new Map<PodUid, Holding>();
  for (const { id, podUid, alive, annotations } of containers) {
    try {
      if (alive || !hasCheckpoint) holdings.set(podUid, decode(JSON.parse(annotations[annotation] ?? "")));
    } catch (error) {
      logger.warn("Cannot read a container's annotation", { container: id, annotation, reason: messageOf(error) });
    }
  }
  return holdings;
}
