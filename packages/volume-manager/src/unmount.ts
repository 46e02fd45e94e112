import { codeOf } from "@kubelet-ts/base";
import type { Mounts } from "@kubelet-ts/host";

export async function unmountIfMounted(mounts: Mounts, target: string): Promise<void> {
  try {
    await mounts.unmount(target);
  } catch (error) {
    if (codeOf(error) !== "EINVAL" && codeOf(error) !== "ENOENT") throw error;
  }
}
