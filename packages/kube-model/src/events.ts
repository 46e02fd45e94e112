import type { ObjectReference, Pod } from "./api.ts";
import { containerRole } from "./pod.ts";

/** Takes Kubernetes Events. Recording never waits and never throws. */
export interface EventRecorder {
  record(about: ObjectReference, type: "Normal" | "Warning", reason: string, message: string): void;
}

export const discardEvents: EventRecorder = { record() {} };

const LIST_OF_ROLE = { init: "initContainers", main: "containers", ephemeral: "ephemeralContainers" } as const;

/** The subject of an event about a pod, or about one of its containers. */
export function podReference(pod: Pod, containerName?: string): ObjectReference {
  const { name, namespace, uid, resourceVersion } = pod.metadata;
  const reference = { kind: "Pod", apiVersion: "v1", name, namespace, uid, resourceVersion };
  if (containerName === undefined) return reference;
  return { ...reference, fieldPath: `spec.${LIST_OF_ROLE[containerRole(pod, containerName)]}{${containerName}}` };
}

/** `kubectl describe node` finds a kubelet's events by a UID that is the node's name. */
export function nodeReference(nodeName: string): ObjectReference {
  return { kind: "Node", name: nodeName, uid: nodeName };
}
