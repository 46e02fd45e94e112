import { messageOf } from "@kubelet-ts/base";
import { podReference, type Pod, type Progress, type Verdict, type Wait } from "@kubelet-ts/kube-model";
import { checkDeadline } from "./deadline.ts";
import type { Parts } from "./parts.ts";
import { describeResize, resizeReport, showsResizeInProgress } from "./resize.ts";

const CGROUP_RETRY_MS = 5000;
/** The ConfigMap that the control plane puts in every namespace. */
const CLUSTER_CA = "kube-root-ca.crt";

/** Waits that are also events on the pod, when they begin. */
const ANNOUNCED_REASONS = new Set(["NetworkNotReady", "FailedCreatePodContainer"]);

const waitsOf = (progress: Progress<unknown>): readonly Wait[] => (progress.kind === "waiting" ? progress.waits : []);

function networkHold({ runtimeState }: Parts, pod: Pod): Wait[] {
  const { networkReady, networkMessage } = runtimeState.get();
  // A CNI plugin is installed by a pod on the host network, so those must not wait.
  if (networkReady || pod.spec.hostNetwork) return [];
  return [{ reason: "NetworkNotReady", message: `network is not ready: ${networkMessage}` }];
}

/** Whether no volume waits for anything that a user may have left out, so that the sandbox can be made meanwhile. */
function hasRoutineVolumes({ spec }: Pod): boolean {
  return (spec.volumes ?? []).every(
    ({ emptyDir, downwardAPI, projected }) =>
      emptyDir ??
      downwardAPI ??
      projected?.sources?.every(
        (source) => source.serviceAccountToken ?? source.downwardAPI ?? source.configMap?.name === CLUSTER_CA,
      ),
  );
}

/** Limits that cannot be raised hold containers back. Limits that cannot be lowered only keep a resize from ending. */
async function fitCgroup(
  { cgroups, clock }: Parts,
  pod: Pod,
  resizing: boolean,
): Promise<Record<"holds" | "lags", Wait[]>> {
  const retrying = (reason: string, message: string): Wait[] => [
    { reason, message, retryAtMs: clock.monotonicMs() + CGROUP_RETRY_MS },
  ];
  try {
    // The pod's limits must never be below its containers', so they shrink only once those have.
    await cgroups.ensure(pod, resizing ? "grow" : undefined);
    return { holds: [], lags: [] };
  } catch (error) {
    const isRoomy =
      !resizing &&
      (await cgroups.ensure(pod, "grow").then(
        () => true,
        () => false,
      ));
    if (isRoomy) return { holds: [], lags: retrying("ResizeError", messageOf(error)) };
    const message = `unable to ensure pod container exists: ${messageOf(error)}`;
    return { holds: retrying("FailedCreatePodContainer", message), lags: [] };
  }
}

/** One pass over a running pod: observe, let each owner act, and report. */
export async function runStep(
  parts: Parts,
  desired: Pod,
  lastWaits: readonly Wait[],
  signal: AbortSignal,
): Promise<Progress<Verdict | undefined>> {
  const { sources, admission, resources, volumes, podRuntime, prober, status, logs, objects, events, clock } = parts;
  const { uid } = desired.metadata;
  const observed = await podRuntime.observe(desired, signal);
  if (podRuntime.hasFinished(desired)) return { kind: "done", value: undefined };
  const deadline = checkDeadline(desired, status.get(uid)?.startTime ?? desired.status?.startTime, clock);
  if (deadline.kind === "done") {
    events.record(podReference(desired), "Normal", deadline.value.reason, deadline.value.message);
    return deadline;
  }

  const grant = admission.resize(desired);
  const { pod } = grant;
  const resizing = podRuntime.isResizing(pod);
  objects?.track(pod);
  const mounting = waitsOf(volumes.setUp(pod));
  const cgroup = await fitCgroup(parts, pod, resizing);
  const unprepared = [...resources.prepare(pod), ...cgroup.holds];
  // Another runtime may look at the volumes while it makes the sandbox, as gVisor does.
  const mountsFirst =
    Boolean(pod.spec.runtimeClassName) ||
    !hasRoutineVolumes(pod) ||
    mounting.some(({ reason }) => reason !== "MountingVolume");
  const holds = {
    containers: [...mounting, ...unprepared],
    sandbox: [...(mountsFirst ? mounting : []), ...unprepared, ...networkHold(parts, pod)],
  };

  const mirror = sources.mirrorOf(uid);
  const probes = prober.track(pod, observed, (mirror ?? pod).status);
  const waits = [...waitsOf(podRuntime.sync(pod, { probes, holds })), ...cgroup.lags];
  logs.track(uid, observed);
  const resize = resizeReport(desired, grant, resizing || cgroup.lags.length > 0, waits);
  const hasResized = !resize.inProgress && showsResizeInProgress(status.get(uid) ?? pod.status);
  if (hasResized) events.record(podReference(pod), "Normal", "ResizeCompleted", describeResize(pod));
  status.report({ pod, mirror, observed, waits, probes, resize, stage: "running" });
  if (hasResized) await podRuntime.resizeSandbox(pod, signal);

  for (const { reason, message } of waits) {
    const begins = ANNOUNCED_REASONS.has(reason) && !lastWaits.some((last) => last.reason === reason);
    if (begins) events.record(podReference(pod), "Warning", reason, message);
  }
  return { kind: "waiting", waits: [...waits, ...deadline.waits] };
}
