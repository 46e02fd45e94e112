import { pods } from "@kubelet-ts/kube-client";
import { containerRole, findContainer, isSidecar, isTerminalPhase, type Pod } from "@kubelet-ts/kube-model";
import { describeRun, type Run } from "../world/processes.ts";
import type { Subject } from "../world/subjects.ts";
import type { Invariant } from "./check.ts";

/** The versions of a static pod share its data, so they count as one pod. */
function isSamePod(a: Subject, b: Subject): boolean {
  return a === b || (a.source === "file" && b.source === "file" && a.pod.metadata.name === b.pod.metadata.name);
}

export const runsOnce: Invariant = ({ processes }, fail) => {
  processes.onStart((run) => {
    const twin = processes.running().find(({ subject, name }) => name === run.name && isSamePod(subject, run.subject));
    if (twin) fail(`${describeRun(run)} starts while ${describeRun(twin)} runs`);
  });
};

function wasLastRun({ subject: { pod }, name, completed, mayHaveBeenStopped }: Run): boolean {
  const container = findContainer(pod, name);
  if (!container || isSidecar(pod, container)) return false;
  if (pod.spec.restartPolicy === "Never") return true;
  return (
    pod.spec.restartPolicy === "OnFailure" && completed && !mayHaveBeenStopped && containerRole(pod, name) === "main"
  );
}

export const finishedStaysFinished: Invariant = ({ api, processes, subjects }, fail) => {
  const finished = new Set<Subject | undefined>();
  api.onRevision(({ plural, object }) => {
    const { metadata, status } = object as Pod;
    if (plural === pods.plural && isTerminalPhase(status?.phase)) finished.add(subjects.of(metadata));
  });
  processes.onStart((run) => {
    if (run.subject.source !== "api") return;
    if (finished.has(run.subject)) fail(`${describeRun(run)} starts after its pod's phase became final`);
    // A new image is a new task.
    const isSameTask = (earlier: Run): boolean => earlier.container.imageId === run.container.imageId;
    const last = processes.runsOf(run.subject, run.name).filter(isSameTask).find(wasLastRun);
    if (last) fail(`${describeRun(run)} starts although ${describeRun(last)} was to be its last run`);
  });
};
