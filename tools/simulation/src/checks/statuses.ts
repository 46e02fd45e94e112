import { pods } from "@kubelet-ts/kube-client";
import { isTerminalPhase, type ContainerStatus, type Pod } from "@kubelet-ts/kube-model";
import type { World } from "../world/world.ts";
import type { Invariant } from "./check.ts";

/** A static pod whose manifest has come back starts a new life, which may be shown in the old mirror. */
function onEachWrite({ api, subjects }: World, compare: (before: Pod, after: Pod) => void): void {
  api.onRevision(({ plural, before, object }) => {
    if (plural !== pods.plural || !before) return;
    const subject = subjects.of(object.metadata ?? {});
    if (subject?.source === "api" || !subject?.wasWithdrawn) compare(before as Pod, object as Pod);
  });
}

function statusesOf({ status }: Pod): ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

/** The API server refuses a status in which such a container has left its end, and so all later ones. */
function hasEndedForGood({ spec }: Pod, { state }: ContainerStatus): boolean {
  if (!state?.terminated) return false;
  return spec.restartPolicy === "Never" || (spec.restartPolicy === "OnFailure" && state.terminated.exitCode === 0);
}

export const phaseIsFinal: Invariant = (world, fail) =>
  onEachWrite(world, (before, after) => {
    const { uid } = after.metadata;
    const [was, is] = [before.status?.phase, after.status?.phase];
    // Nothing replaces a static pod, so each agent tries again to admit one that was turned away.
    if (world.subjects.of(after.metadata)?.source === "file" && before.status?.reason) return;
    if (isTerminalPhase(was) && is !== was) fail(`${uid} went from ${was} to ${is}`);
    for (const { name } of before.status?.containerStatuses?.filter((each) => hasEndedForGood(before, each)) ?? []) {
      const state = statusesOf(after).find((each) => each.name === name)?.state;
      if (state && !state.terminated) fail(`${uid}/${name} had ended for good, and is now ${JSON.stringify(state)}`);
    }
  });

export const restartsNeverFall: Invariant = (world, fail) =>
  onEachWrite(world, (before, after) => {
    for (const { name, restartCount: was } of statusesOf(before)) {
      const is = statusesOf(after).find((each) => each.name === name)?.restartCount ?? 0;
      if (is < was) fail(`the restart count of ${after.metadata.uid}/${name} fell from ${was} to ${is}`);
    }
  });
