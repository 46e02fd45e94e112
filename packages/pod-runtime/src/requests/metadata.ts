import { containerHash, CRI_ANNOTATIONS, isStaticPod, type Container, type Pod } from "@kubelet-ts/kube-model";

export function containerAnnotations(pod: Pod, container: Container, restartCount: number): Record<string, string> {
  const entries: [string, string | number | undefined][] = [
    [CRI_ANNOTATIONS.hash, containerHash(container)],
    [CRI_ANNOTATIONS.restartCount, restartCount],
    [CRI_ANNOTATIONS.terminationMessagePath, container.terminationMessagePath ?? ""],
    [CRI_ANNOTATIONS.terminationMessagePolicy, container.terminationMessagePolicy ?? ""],
    [CRI_ANNOTATIONS.deletionGracePeriod, pod.metadata.deletionGracePeriodSeconds],
    [CRI_ANNOTATIONS.terminationGracePeriod, pod.spec.terminationGracePeriodSeconds],
    [CRI_ANNOTATIONS.preStopHandler, container.lifecycle?.preStop && JSON.stringify(container.lifecycle.preStop)],
    [CRI_ANNOTATIONS.ports, container.ports?.length ? JSON.stringify(container.ports) : undefined],
  ];
  return Object.fromEntries(entries.flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])));
}

/** The pod's own annotations, and ours in place of any that the pod has under those names. */
export function sandboxAnnotations(pod: Pod): Record<string, string> {
  const ports = pod.spec.containers.flatMap(({ ports: all = [] }) => all.filter(({ hostPort }) => hostPort));
  const annotations = {
    ...pod.metadata.annotations,
    [CRI_ANNOTATIONS.hostPorts]: ports.length > 0 ? JSON.stringify(ports) : undefined,
    [CRI_ANNOTATIONS.ownStaticPod]: isStaticPod(pod) ? "true" : undefined,
  };
  return Object.fromEntries(
    Object.entries(annotations).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
  );
}
