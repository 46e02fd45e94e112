import { isSidecar, type Pod, type Verdict } from "@kubelet-ts/kube-model";

const EVERY_ADDRESS = "0.0.0.0";

interface HostPort {
  readonly address: string;
  readonly protocol: string;
  readonly port: number;
}

function hostPortsOf(pod: Pod): HostPort[] {
  const sidecars = (pod.spec.initContainers ?? []).filter((container) => isSidecar(pod, container));
  return [...sidecars, ...pod.spec.containers]
    .flatMap(({ ports = [] }) => ports)
    .flatMap(({ hostIP, protocol, hostPort }) =>
      hostPort ? [{ address: hostIP || EVERY_ADDRESS, protocol: protocol || "TCP", port: hostPort }] : [],
    );
}

function clash(a: HostPort, b: HostPort): boolean {
  const shareAddress = a.address === b.address || a.address === EVERY_ADDRESS || b.address === EVERY_ADDRESS;
  return shareAddress && a.port === b.port && a.protocol === b.protocol;
}

/** The verdict on a pod that wants a host port of one of the others. */
export function checkHostPorts(pod: Pod, others: readonly Pod[]): Verdict | undefined {
  const wanted = hostPortsOf(pod);
  if (wanted.length === 0) return undefined;
  if (!others.flatMap(hostPortsOf).some((taken) => wanted.some((port) => clash(port, taken)))) return undefined;
  return {
    reason: "NodePorts",
    message: "Predicate NodePorts failed: node(s) didn't have free ports for the requested pod ports",
  };
}
