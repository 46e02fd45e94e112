import { messageOf } from "@kubelet-ts/base";
import type { ObservedSandbox, Wait } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "../absent.ts";
import { sandboxRequestOf } from "../requests/sandbox.ts";
import { announce, bringUp, type Job } from "./job.ts";

export async function runSandbox(job: Job, attempt: number): Promise<Wait | void> {
  const { context, pod, record, signal } = job;
  const { runtime, host, layout } = context;
  if (attempt > 0 && !record.setbacks.has("sandbox")) {
    announce(job, undefined, "Normal", "SandboxChanged", "Pod sandbox changed, it will be killed and re-created.");
  }
  try {
    await Promise.all([
      host.files.makeDir(layout.podDir(pod.metadata.uid), { mode: 0o750 }),
      host.files.makeDir(layout.podLogDir(pod)),
    ]);
    const { config, runtimeHandler } = await sandboxRequestOf(context, pod, attempt, signal);
    const { podSandboxId } = await bringUp(job, (options) =>
      runtime.runPodSandbox({ config, runtimeHandler }, options),
    );
    job.broughtUp({ sandboxId: podSandboxId });
  } catch (error) {
    signal.throwIfAborted();
    const message = `Failed to create pod sandbox: ${messageOf(error)}`;
    announce(job, undefined, "Warning", "FailedCreatePodSandBox", message);
    return { reason: "CreatePodSandboxError", message };
  }
}

export async function stopSandbox(job: Job, { id }: ObservedSandbox): Promise<Wait | void> {
  const { context, record, signal } = job;
  try {
    await unlessAbsent(
      context.tearDowns.run(signal, () => context.runtime.stopPodSandbox({ podSandboxId: id }, { signal })),
    );
    record.notes.stoppedSandboxes.add(id);
  } catch (error) {
    signal.throwIfAborted();
    const message = `error killing pod: failed to stop the sandbox ${id}: ${messageOf(error)}`;
    announce(job, undefined, "Warning", "FailedKillPod", message);
    return { reason: "KillPodSandboxError", message };
  }
}
