import { codeOf, messageOf, withTimeout } from "@kubelet-ts/base";
import { findContainer, podKey, type ObservedContainer, type Wait } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "../absent.ts";
import { saveOwedRestart } from "../owed-restarts.ts";
import type { StopAction } from "../plan/plan.ts";
import { MIN_GRACE_MS } from "../plan/stop.ts";
import { runHandler, runHook } from "./hooks.ts";
import { announce, type Job } from "./job.ts";

/** Says that the container is stopping and runs its `preStop` hook, once, within the grace period. */
export async function preStop(
  job: Job,
  { instance, stopByMs, message }: Omit<StopAction, "kind" | "restart">,
): Promise<void> {
  const { context, pod, record, signal } = job;
  if (record.notes.preStopped.has(instance.id)) return;
  record.notes.preStopped.add(instance.id);
  announce(job, instance.name, "Normal", "Killing", message);

  const container = findContainer(pod, instance.name);
  const handler = container?.lifecycle?.preStop;
  const leftMs = stopByMs - context.clock.monotonicMs();
  if (!handler || leftMs <= 0) return;
  try {
    await withTimeout(context.clock, leftMs, signal, (timed) =>
      runHandler(job, handler, container, instance.id, timed),
    );
  } catch (error) {
    signal.throwIfAborted();
    if (codeOf(error) === "TIMEOUT") return;
    context.logger.error("PreStop hook failed", error, { pod: podKey(pod), containerName: instance.name });
    announce(job, instance.name, "Warning", "FailedPreStopHook", "PreStopHook failed");
  }
}

export async function stopContainer(job: Job, action: StopAction): Promise<Wait | void> {
  const { context, record, signal } = job;
  const { id, name } = action.instance;
  if (action.restart) {
    record.notes.restartOwed.add(id);
    await saveOwedRestart(context, job.pod, action.instance);
  }
  await preStop(job, action);
  const graceMs = Math.max(action.stopByMs - context.clock.monotonicMs(), MIN_GRACE_MS);
  try {
    const timeout = BigInt(Math.ceil(graceMs / 1000));
    await unlessAbsent(context.runtime.stopContainer({ containerId: id, timeout }, { signal }));
  } catch (error) {
    signal.throwIfAborted();
    const message = `error killing pod: failed to stop the container ${name}: ${messageOf(error)}`;
    announce(job, undefined, "Warning", "FailedKillPod", message);
    return { reason: "KillContainerError", message };
  }
}

export async function postStop(job: Job, instance: ObservedContainer): Promise<void> {
  for (const hook of job.context.hooks.postStop ?? []) {
    try {
      await runHook(job, hook, instance);
    } catch (error) {
      job.signal.throwIfAborted();
      announce(job, instance.name, "Warning", "FailedPostStopHook", messageOf(error));
    }
  }
  job.record.notes.postStopped.add(instance.id);
}
