import type { KubeletConfig } from "@kubelet-ts/config";
import type { Host } from "@kubelet-ts/host";

export function nodeNameOf({ hostnameOverride }: KubeletConfig, { machine }: Host): string {
  return (hostnameOverride || machine.hostname()).trim().toLowerCase();
}
