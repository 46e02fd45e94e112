import { messageOf } from "@kubelet-ts/base";
import {
  goQuote,
  podKey,
  type Container,
  type ObservedContainer,
  type ObservedPod,
  type Pod,
  type Wait,
} from "@kubelet-ts/kube-model";
import type { Context } from "../context.ts";
import { containerResources, sandboxResources } from "../requests/resources.ts";
import { sizeOf } from "../resizing.ts";
import type { Job } from "./job.ts";

/** The pod's worker waits for the call, and nothing depends on its outcome. */
const SANDBOX_UPDATE_TIMEOUT_MS = 2000;

/** Under cgroup v2 the kernel accepts a limit below what is in use, and kills the container to meet it. */
async function checkMemoryInUse(job: Job, instance: ObservedContainer, limit: bigint): Promise<string | undefined> {
  const { context, record, signal } = job;
  const current = record.notes.sizes.get(instance.id)?.memory.limit ?? instance.resources?.memoryLimitBytes;
  if (limit === 0n || (current && limit >= current)) return undefined;
  const { stats } = await context.runtime.containerStats({ containerId: instance.id }, { signal });
  const used = stats?.memory?.usageBytes?.value ?? 0n;
  if (used < limit) return undefined;
  const attempt = `attempting to set container ${goQuote(instance.name)} memory limit (${limit})`;
  return `cannot decrease memory limits: ${attempt} below current usage (${used})`;
}

export async function resizeContainer(
  job: Job,
  container: Container,
  instance: ObservedContainer,
): Promise<Wait | void> {
  const { context, pod, record, signal } = job;
  const sources = { settings: context.settings, kernel: await context.kernel(), capacity: context.node.capacity() };
  const size = sizeOf(pod, container);
  try {
    const objection = await checkMemoryInUse(job, instance, size.memory.limit);
    if (objection) return { reason: "ResizeError", message: objection };
    const exclusiveCpus = context.hardware.hasExclusiveCpus(pod, container.name);
    const linux = containerResources(pod, container, { ...sources, exclusiveCpus });
    await context.runtime.updateContainerResources({ containerId: instance.id, linux }, { signal });
    record.notes.sizes.set(instance.id, size);
  } catch (error) {
    signal.throwIfAborted();
    return { reason: "ResizeError", message: `cannot resize the container ${container.name}: ${messageOf(error)}` };
  } finally {
    record.notes.resized.add(instance.id);
  }
}

/** The CRI makes this call best effort, and many runtimes do not have it. Those that do pass it on to NRI plugins. */
export async function resizeSandbox(
  context: Context,
  pod: Pod,
  { sandboxes: [sandbox] }: ObservedPod,
  signal: AbortSignal,
): Promise<void> {
  if (!sandbox?.ready) return;
  const { runtime, settings, node, logger } = context;
  try {
    const sizes = sandboxResources(pod, { settings, kernel: await context.kernel(), capacity: node.capacity() });
    await runtime.updatePodSandboxResources(
      { podSandboxId: sandbox.id, ...sizes },
      { signal, timeoutMs: SANDBOX_UPDATE_TIMEOUT_MS },
    );
  } catch (error) {
    signal.throwIfAborted();
    logger.debug(3, "The runtime did not take a pod's new size", { pod: podKey(pod), err: messageOf(error) });
  }
}
