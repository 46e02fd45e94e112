import { PodSandboxState, type PodSandbox } from "@kubelet-ts/cri-client/api";
import type { Container } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "./absent.ts";
import type { Context } from "./context.ts";

export type Ports = NonNullable<Container["ports"]>;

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
