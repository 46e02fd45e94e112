import { PodSandboxState, type PodSandbox } from "@kubelet-ts/cri-client/api";
import type { Container, Pod } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "./absent.ts";
import type { Context } from "./context.ts";

export type Ports = NonNullable<Container["ports"]>;

/** The runtime does not tell which ports a sandbox maps, and its containers tell only once they exist. */
export const HOST_PORTS_ANNOTATION = "io.kubelet-ts.host-ports";

/** The pod's own annotations, and ours in place of any that the pod has under that name. */
export function sandboxAnnotations({ metadata, spec }: Pod): Record<string, string> {
  const { [HOST_PORTS_ANNOTATION]: _forged, ...own } = metadata.annotations ?? {};
  const ports = spec.containers.flatMap(({ ports: all = [] }) => all.filter(({ hostPort }) => hostPort));
  return ports.length > 0 ? { ...own, [HOST_PORTS_ANNOTATION]: JSON.stringify(ports) } : own;
}

/** Those with a host port. Under another kubelet a pod's author may have written the list, so it may be anything. */
export function hostPortsIn(list: unknown): Ports {
  const entries = Array.isArray(list) ? (list as (Ports[number] | null)[]) : [];
  return entries.flatMap((entry) => (entry?.hostPort ? [entry] : []));
}

/** A sandbox that has died keeps its address, and the rules that lead to it, until it is stopped. */
export async function hasNetwork(
  { runtime }: Context,
  { id, state }: PodSandbox,
  signal: AbortSignal,
): Promise<boolean> {
  if (state === PodSandboxState.SANDBOX_READY) return true;
  const reply = await unlessAbsent(runtime.podSandboxStatus({ podSandboxId: id }, { signal }));
  return Boolean(reply?.status?.network?.ip);
}
