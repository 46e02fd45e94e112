import type { Layout } from "@kubelet-ts/kube-model";
import { createPluginRegistry, type PluginRegistry } from "@kubelet-ts/plugins";
import type { Ports } from "./ports.ts";

export function wirePlugins({ grpc, host, clock, logger }: Ports, layout: Layout): PluginRegistry {
  const folder = `${layout.rootDir}/plugins_registry`;
  return createPluginRegistry({ folder, grpc, host, clock, logger: logger.named("plugins") });
}
