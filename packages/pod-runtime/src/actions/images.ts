import type { PodSandboxConfig } from "@kubelet-ts/cri-client/api";
import type { Container, Wait } from "@kubelet-ts/kube-model";
import type { ReadyImage } from "../options.ts";
import type { Job } from "./job.ts";

type ContainerImages =
  | { readonly kind: "ready"; readonly image: ReadyImage; readonly volumeImages: ReadonlyMap<string, string> }
  | { readonly kind: "failed"; readonly wait: Wait };

/** The container's own image, and those that it mounts as volumes. */
export async function ensureImages(
  { context: { images }, pod, signal }: Job,
  container: Container,
  sandboxConfig: PodSandboxConfig,
): Promise<ContainerImages> {
  const volumeImages = new Map<string, string>();
  for (const { name, image: source } of pod.spec.volumes ?? []) {
    if (!source || !container.volumeMounts?.some((mount) => mount.name === name)) continue;
    const wanted = { name: container.name, image: source.reference, imagePullPolicy: source.pullPolicy };
    const pulled = await images.ensure(pod, wanted, { sandboxConfig }, signal);
    if (pulled.kind === "failed") return pulled;
    volumeImages.set(name, pulled.imageRef);
  }
  const image = await images.ensure(pod, container, { sandboxConfig }, signal);
  return image.kind === "failed" ? image : { kind: "ready", image, volumeImages };
}
