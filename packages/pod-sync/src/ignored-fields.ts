import { podReference, type Container, type EventRecorder, type Pod } from "@kubelet-ts/kube-model";
import { unreadFields } from "@kubelet-ts/pod-sources";

function* ofContainer({ spec }: Pod, container: Container, isInit: boolean): Generator<string> {
  const { restartPolicy, ports = [] } = container;
  if (restartPolicy && !(isInit && restartPolicy === "Always")) yield "restartPolicy";
  // As under the Go kubelet, a sandbox maps only the ports of the main containers.
  for (const [index, { hostPort }] of ports.entries()) {
    if (hostPort && isInit && !spec.hostNetwork) yield `ports[${index}].hostPort`;
  }
}

function* ignoredFields(pod: Pod): Generator<string> {
  yield* unreadFields(pod);
  for (const list of ["initContainers", "containers"] as const) {
    for (const [index, container] of (pod.spec[list] ?? []).entries()) {
      for (const field of ofContainer(pod, container, list === "initContainers"))
        yield `spec.${list}[${index}].${field}`;
    }
  }
}

/** Tells the pod's owner of the fields without which it will run. Those that it cannot run without hold it back. */
export function announceIgnoredFields(pod: Pod, events: EventRecorder): void {
  const fields = [...ignoredFields(pod)];
  if (fields.length === 0) return;
  events.record(podReference(pod), "Warning", "FieldIgnored", `This node does not honour ${fields.join(" or ")}`);
}
