import type { ResizeOutcome } from "@kubelet-ts/admission";
import { messageOf } from "@kubelet-ts/base";
import { podReference, type Pod, type Progress, type Verdict, type Wait } from "@kubelet-ts/kube-model";
import type { ResizeReport } from "@kubelet-ts/pod-status";
import { checkDeadline } from "./deadline.ts";
import type { Parts } from "./parts.ts";

const CGROUP_RETRY_MS = 5000;

/** Waits that are also events on the pod, when they begin. */
const ANNOUNCED_REASONS = new Set(["NetworkNotReady", "FailedCreatePodContainer"]);

const waitsOf = (progress: Progress<unknown>): readonly Wait[] => (progress.kind === "waiting" ? progress.waits : []);

function networkHold({ runtimeState }: Parts, pod: Pod): Wait[] {
  const { networkReady, networkMessage } = runtimeState.get();
  // A CNI plugin is installed by a pod on the host network, so those must not wait.
  if (networkReady || pod.spec.hostNetwork) return [];
  return [{ reason: "NetworkNotReady", message: `network is not ready: ${networkMessage}` }];
}

async function cgroupHold({ cgroups, clock }: Parts, pod: Pod, resizing: boolean): Promise<Wait[]> {
  try {
    // The pod's limits must never be below its containers', so they shrink only once those have.
    await cgroups.ensure(pod, resizing ? "grow" : undefined);
    return [];
  } catch (error) {
    const message = `unable to ensure pod container exists: ${messageOf(error)}`;
    return [{ reason: "FailedCreatePodContainer", message, retryAtMs: clock.monotonicMs() + CGROUP_RETRY_MS }];
  }
}

function resizeReport(desired: Pod, grant: ResizeOutcome, resizing: boolean, waits: readonly Wait[]): ResizeReport {
  const reason = grant.kind === "deferred" ? "Deferred" : "Infeasible";
  const { generation } = desired.metadata;
  return {
    pending: grant.kind === "accepted" ? undefined : { reason, message: grant.message, generation },
    inProgress: resizing ? { error: waits.find((wait) => wait.reason === "ResizeError")?.message } : undefined,
  };
}

/** One pass over a running pod: observe, let each owner act, and report. */
export async function runStep(
  parts: Parts,
  desired: Pod,
  lastWaits: readonly Wait[],
  signal: AbortSignal,
): Promise<Progress<Verdict | undefined>> {
  const { sources, admission, volumes, podRuntime, prober, status, logs, objects, events, clock } = parts;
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
  const holds = {
    containers: [...mounting, ...(await cgroupHold(parts, pod, resizing))],
    sandbox: networkHold(parts, pod),
  };

  const mirror = sources.mirrorOf(uid);
  const probes = prober.track(pod, observed, (mirror ?? pod).status);
  const waits = waitsOf(podRuntime.sync(pod, { probes, holds }));
  logs.track(uid, observed);
  const resize = resizeReport(desired, grant, resizing, waits);
  status.report({ pod, mirror, observed, waits, probes, resize, stage: "running" });

  for (const { reason, message } of waits) {
    const begins = ANNOUNCED_REASONS.has(reason) && !lastWaits.some((last) => last.reason === reason);
    if (begins) events.record(podReference(pod), "Warning", reason, message);
  }
  return { kind: "waiting", waits: [...waits, ...deadline.waits] };
}
