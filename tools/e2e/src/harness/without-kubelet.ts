import { daemon } from "@kubelet-ts/dev/cluster";

/** Contract suites make sandboxes and mounts of their own, which a kubelet would clear away. */
export async function setup(): Promise<void> {
  await daemon("kubelet").stop();
}
