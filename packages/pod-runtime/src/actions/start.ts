import { codeOf, messageOf } from "@kubelet-ts/base";
import { CriError } from "@kubelet-ts/cri-client";
import { graceSeconds, podKey, type Container, type ObservedContainer, type Wait } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "../absent.ts";
import type { CreateAction } from "../plan/plan.ts";
import { prepareContainerConfig } from "../requests/container.ts";
import { sandboxRequestOf } from "../requests/sandbox.ts";
import { sizeOf } from "../resizing.ts";
import { runHandler, runHook } from "./hooks.ts";
import { ensureImages } from "./images.ts";
import { announce, bringUp, podIpsOf, type Job } from "./job.ts";
import { stopContainer } from "./stop.ts";

function failure(job: Job, container: Container, reason: string, error: unknown): Wait {
  job.signal.throwIfAborted();
  const message = error instanceof CriError ? error.detail : messageOf(error);
  announce(job, container.name, "Warning", "Failed", `Error: ${message}`);
  return { reason, message, container: container.name };
}

/** Logs outlive a wiped runtime, and a new instance must not write into an old one's. */
async function nextLogNumber({ context }: Job, logDir: string): Promise<number> {
  const entries = (await unlessAbsent(context.host.files.list(logDir))) ?? [];
  return Math.max(-1, ...entries.map(({ name }) => Number(/^(\d+)\.log/.exec(name)?.[1] ?? -1))) + 1;
}

export async function createContainer(job: Job, action: CreateAction): Promise<Wait | void> {
  const { context, pod, record, signal } = job;
  const { container } = action;
  const logDir = `${context.layout.podLogDir(pod)}/${container.name}`;
  if (action.backOff) record.notes.crashBackOffs.set(container.name, action.backOff);

  let reason = "CreateContainerConfigError";
  try {
    const sandbox = await sandboxRequestOf(context, pod, action.sandbox.attempt, signal);
    const images = await ensureImages(job, container, sandbox.config);
    if (images.kind === "failed") return { ...images.wait, container: container.name };
    const restartCount = action.restartCount ?? (await nextLogNumber(job, logDir));
    const sources = { ...images, pod, observed: record.observed, sandbox, podIps: podIpsOf(job), restartCount };
    const config = await prepareContainerConfig(context, container, sources, signal);
    await context.host.files.makeDir(logDir);

    reason = "CreateContainerError";
    const request = { podSandboxId: action.sandbox.id, config, sandboxConfig: sandbox.config };
    const { containerId } = await bringUp(job, (options) => context.runtime.createContainer(request, options));
    record.notes.sizes.set(containerId, sizeOf(pod, container));
    job.broughtUp({ sandboxId: action.sandbox.id, containerId });
  } catch (error) {
    // The Go kubelet meets such a variable only as it sends the request.
    return failure(job, container, codeOf(error) === "NOT_TEXT" ? "CreateContainerError" : reason, error);
  }
  announce(job, container.name, "Normal", "Created", `Created container: ${container.name}`);
}

/** Log shippers find containers by these links. A missing link is no reason to keep a container from running. */
async function linkLog({ context, pod }: Job, { id, name, logPath }: ObservedContainer): Promise<void> {
  const { host, layout, logger } = context;
  try {
    await host.files.makeDir(layout.containerLogLinksDir);
    await host.files.symlink(logPath, layout.containerLogLink(pod, name, id));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") logger.error("Could not link a container's log", error, { pod: podKey(pod) });
  }
}

async function runPostStart(job: Job, container: Container, instance: ObservedContainer): Promise<Wait | void> {
  const { context, pod, signal } = job;
  const handler = container.lifecycle?.postStart;
  if (!handler) return;
  try {
    await runHandler(job, handler, container, instance.id, signal);
  } catch (error) {
    signal.throwIfAborted();
    announce(job, container.name, "Warning", "FailedPostStartHook", "PostStartHook failed");
    const stopByMs = context.clock.monotonicMs() + graceSeconds(pod) * 1000;
    await stopContainer(job, { kind: "stop", instance, stopByMs, message: "FailedPostStartHook", restart: false });
    return { reason: "PostStartHookError", message: messageOf(error), container: container.name };
  }
}

export async function startContainer(
  job: Job,
  container: Container,
  instance: ObservedContainer,
): Promise<Wait | void> {
  const { runtime, hooks } = job.context;
  let reason = "PreStartHookError";
  try {
    for (const hook of hooks.preStart ?? []) await runHook(job, hook, instance);
    reason = "RunContainerError";
    // The link comes first, so that no crash can leave a running container without one.
    await linkLog(job, instance);
    await bringUp(job, (options) => runtime.startContainer({ containerId: instance.id }, options));
    job.broughtUp({ sandboxId: instance.sandboxId, containerId: instance.id });
  } catch (error) {
    return failure(job, container, reason, error);
  }
  announce(job, container.name, "Normal", "Started", `Started container ${container.name}`);
  return runPostStart(job, container, instance);
}
