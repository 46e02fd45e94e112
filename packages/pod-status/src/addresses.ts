import { podIpsAmong, type PodStatus } from "@kubelet-ts/kube-model";
import type { PodReport } from "./report.ts";

type Addresses = Pick<PodStatus, "hostIP" | "hostIPs" | "podIP" | "podIPs">;

function listOr(ips: readonly string[], otherwise: { ip: string }[] | undefined): { ip: string }[] | undefined {
  return ips.length > 0 ? ips.map((ip) => ({ ip })) : otherwise;
}

/** An address that is no longer known stays in the status, as a finished pod's does. */
export function podAddresses({ pod, observed }: PodReport, previous: PodStatus, nodeIps: readonly string[]): Addresses {
  const hostIPs = listOr(nodeIps, previous.hostIPs);
  const sandboxIps = podIpsAmong(observed.sandboxes[0]?.ips ?? [], hostIPs?.[0]?.ip);
  const podIPs = pod.spec.hostNetwork ? hostIPs : listOr(sandboxIps, previous.podIPs);
  return { hostIP: hostIPs?.[0]?.ip, hostIPs, podIP: podIPs?.[0]?.ip, podIPs };
}
