import type { CriCall } from "@kubelet-ts/cri-client";
import { CRI_LABELS, type PodUid } from "@kubelet-ts/kube-model";

interface SandboxConfig {
  readonly metadata?: { readonly uid?: string };
}

/** The fields by which the protocol's messages name what they are about. */
interface Naming {
  readonly $typeName: string;
  readonly config?: SandboxConfig;
  readonly sandboxConfig?: SandboxConfig;
  readonly filter?: { readonly labelSelector?: Readonly<Record<string, string>> };
  readonly podSandboxId?: string;
  readonly containerId?: string;
  readonly items?: readonly { readonly id: string }[];
  readonly containers?: readonly { readonly id: string }[];
}

/** The pod that a call names outright. */
export function podUidOf(call: CriCall): PodUid | undefined {
  const { config, sandboxConfig, filter }: Naming = call.request;
  return (sandboxConfig ?? config)?.metadata?.uid ?? filter?.labelSelector?.[CRI_LABELS.podUid];
}

/** The sandboxes and containers in a request or a reply. */
export function runtimeIdsIn(message: Naming | undefined): string[] {
  if (!message) return [];
  const listed = (message.items ?? message.containers ?? []).map(({ id }) => id);
  return [message.podSandboxId, message.containerId, ...listed].flatMap((id) => id || []);
}
