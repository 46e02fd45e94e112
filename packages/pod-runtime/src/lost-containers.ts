import { parseTime } from "@kubelet-ts/base";
import { hasEnded, type ContainerStatus, type ObservedContainer, type Pod } from "@kubelet-ts/kube-model";

/** How a container that vanished while it ran is reported. */
const VANISHED = {
  exitCode: 137,
  reason: "ContainerStatusUnknown",
  message: "The container could not be located when the pod was deleted.  The container used to be Running",
};

/** The last instance that the pod's status tells of, if one ever ran. */
function reportedInstance(status: ContainerStatus): ObservedContainer | undefined {
  const { name, state, lastState, containerID, restartCount, image, imageID } = status;
  const ended = state?.running ? undefined : (state?.terminated ?? lastState?.terminated);
  const uri = ended?.containerID ?? containerID;
  if (!uri || !(ended ?? state?.running)) return undefined;
  const startedAtMs = parseTime(ended?.startedAt ?? state?.running?.startedAt) ?? 0;
  return {
    id: uri.replace(/^.*:\/\//, ""),
    uri,
    sandboxId: "",
    name,
    state: ended ? "exited" : "running",
    restartCount,
    createdAtMs: startedAtMs,
    startedAtMs,
    finishedAtMs: parseTime(ended?.finishedAt) ?? 0,
    exitCode: ended?.exitCode ?? 0,
    reason: ended?.reason ?? "",
    message: ended?.message ?? "",
    image,
    imageRef: imageID,
    logPath: "",
    annotations: {},
    recursiveReadOnlyPaths: [],
  };
}

/**
 * Adds the last instance of each container that has run and that the runtime has lost, as after `crictl rm` or a wiped
 * runtime. Without it a finished container would look new: it would run again, and its restart count would fall.
 */
export function withLostContainers(
  present: readonly ObservedContainer[],
  previous: readonly ObservedContainer[],
  { status = {} }: Pod,
): ObservedContainer[] {
  const { initContainerStatuses = [], containerStatuses = [], ephemeralContainerStatuses = [] } = status;
  const reported = [...initContainerStatuses, ...containerStatuses, ...ephemeralContainerStatuses];
  const remembered = [...previous, ...reported.flatMap((entry) => reportedInstance(entry) ?? [])];
  const all = [...present];
  for (const instance of remembered) {
    const superseded = all.some(
      ({ id, name, restartCount }) =>
        id === instance.id || (name === instance.name && restartCount >= instance.restartCount),
    );
    if (superseded || instance.state === "created") continue;
    all.push({ ...instance, ...(hasEnded(instance) ? {} : VANISHED), state: "removed" });
  }
  return all;
}
