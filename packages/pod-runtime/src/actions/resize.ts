import { messageOf } from "@kubelet-ts/base";
import { goQuote, type Container, type ObservedContainer, type Wait } from "@kubelet-ts/kube-model";
import { containerResources } from "../requests/resources.ts";
import { sizeOf } from "../resizing.ts";
import type { Job } from "./job.ts";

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
