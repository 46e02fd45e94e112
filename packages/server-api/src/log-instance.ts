import { goQuote, type Pod } from "@kubelet-ts/kube-model";

export type LogInstance =
  /** The id is as the status has it, such as `containerd://…`. */
  { readonly kind: "found"; readonly containerUri: string } | { readonly kind: "refused"; readonly message: string };

const WAITING_FOR: ReadonlyMap<string, string> = new Map([
  ["ErrImagePull", "image can't be pulled"],
  ["ImagePullBackOff", "trying and failing to pull image"],
]);

/** Which instance of a container `kubectl logs` means. One that waits to restart shows the log of its last run. */
export function pickLogInstance({ metadata, status }: Pod, containerName: string, previous: boolean): LogInstance {
  const subject = `container ${goQuote(containerName)} in pod ${goQuote(metadata.name)}`;
  const refused = (message: string): LogInstance => ({ kind: "refused", message });
  const foundOr = (containerUri: string | undefined, message: string): LogInstance =>
    containerUri ? { kind: "found", containerUri } : refused(message);

  const container = [status?.containerStatuses, status?.initContainerStatuses, status?.ephemeralContainerStatuses]
    .flat()
    .find((candidate) => candidate?.name === containerName);
  if (!container) return refused(`${subject} is not available`);

  const { running, terminated, waiting } = container.state ?? {};
  const last = container.lastState?.terminated;
  if (previous) return foundOr(last?.containerID, `previous terminated ${subject} not found`);
  if (running) return foundOr(container.containerID, `${subject} is not available`);
  if (terminated || last) return foundOr(terminated?.containerID || last?.containerID, `${subject} is terminated`);
  if (!waiting) return refused(`${subject} is waiting to start - no logs yet`);
  const { reason = "" } = waiting;
  return refused(`${subject} is waiting to start: ${WAITING_FOR.get(reason) ?? reason}`);
}
