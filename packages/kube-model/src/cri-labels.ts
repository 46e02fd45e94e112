import type { Container, Pod } from "./api.ts";

/** Labels on sandboxes and containers. They are the Go kubelet's, so that each adopts the other's pods. */
export const CRI_LABELS = {
  podName: "io.kubernetes.pod.name",
  podNamespace: "io.kubernetes.pod.namespace",
  podUid: "io.kubernetes.pod.uid",
  containerName: "io.kubernetes.container.name",
} as const;

/** Annotations on containers: what is needed to report on one and to stop it once its pod's spec is gone. */
export const CRI_ANNOTATIONS = {
  hash: "io.kubernetes.container.hash",
  restartCount: "io.kubernetes.container.restartCount",
  terminationMessagePath: "io.kubernetes.container.terminationMessagePath",
  terminationMessagePolicy: "io.kubernetes.container.terminationMessagePolicy",
  preStopHandler: "io.kubernetes.container.preStopHandler",
  ports: "io.kubernetes.container.ports",
  deletionGracePeriod: "io.kubernetes.pod.deletionGracePeriod",
  terminationGracePeriod: "io.kubernetes.pod.terminationGracePeriod",
  /** The last two are ours, on sandboxes. The runtime does not tell which ports one maps. */
  hostPorts: "io.kubelet-ts.host-ports",
  /** Marks a static pod's sandbox as one whose UID and hash need no guessing. */
  ownStaticPod: "io.kubelet-ts.static",
} as const;

/** The Go kubelet restarts a container whose hash annotation differs from this: FNV-1a over its dump of some JSON. */
export function containerHash({ name, image = "" }: Container): string {
  const dump = `([]uint8)[${Buffer.from(JSON.stringify({ image, name })).join(" ")}]`;
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(dump)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16);
}

/** The labels by which tools tell whose a sandbox, a container or a pull is. */
export function podLabels({ metadata }: Pod): Record<string, string> {
  return {
    [CRI_LABELS.podName]: metadata.name,
    [CRI_LABELS.podNamespace]: metadata.namespace,
    [CRI_LABELS.podUid]: metadata.uid,
  };
}
