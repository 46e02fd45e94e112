import { findContainer, podReference, type EventRecorder, type ObservedPod, type Pod } from "@kubelet-ts/kube-model";

/** The status shows an OOM kill only until the next exit but one, so each also becomes an event. */
export function announceOomKills(events: EventRecorder, pod: Pod, before: ObservedPod, now: ObservedPod): void {
  for (const { id, name, state, reason } of now.containers) {
    // One that was found dead has had its event from an earlier agent.
    const justDied = state === "exited" && before.containers.some((was) => was.id === id && was.state !== "exited");
    if (!justDied || reason !== "OOMKilled") continue;
    const limit = findContainer(pod, name)?.resources?.limits?.["memory"] ?? pod.spec.resources?.limits?.["memory"];
    const message = `Container ${name} ran out of memory (${limit ? `limit ${limit}` : "no limit of its own"})`;
    events.record(podReference(pod, name), "Warning", "OOMKilled", message);
  }
}
