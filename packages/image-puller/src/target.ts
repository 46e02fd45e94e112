import type { Container, Pod } from "@kubelet-ts/kube-model";
import { parseImageReference } from "./reference.ts";

/** What a container asks of the image store. */
export interface Target {
  readonly kind: "valid";
  readonly pod: Pod;
  /** As written, with `:latest` added if need be. The registry is left for the runtime to choose. */
  readonly image: string;
  readonly repository: string;
  readonly policy: string;
  /** An init container runs before this container's turn, and might push the tag. */
  readonly followsInit: boolean;
}

export function targetOf(pod: Pod, container: Container): Target | { kind: "invalid"; message: string } {
  const { image = "", imagePullPolicy, name } = container;
  const parsed = parseImageReference(image);
  if (parsed.kind === "invalid") return parsed;
  const { repository, tag, digest } = parsed;
  const isBare = tag === undefined && digest === undefined;
  return {
    kind: "valid",
    pod,
    image: isBare ? `${image}:latest` : image,
    repository,
    policy: imagePullPolicy ?? (isBare || tag === "latest" ? "Always" : "IfNotPresent"),
    followsInit: (pod.spec.initContainers?.[0]?.name ?? name) !== name,
  };
}
