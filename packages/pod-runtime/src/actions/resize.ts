import { messageOf } from "@kubelet-ts/base";
import type { Container, ObservedContainer, Wait } from "@kubelet-ts/kube-model";
import { containerResources } from "../requests/resources.ts";
import type { Job } from "./job.ts";

export async function resizeContainer(job: Job, container: Container, { id }: ObservedContainer): Promise<Wait | void> {
  const { context, pod, record, signal } = job;
  const sources = { settings: context.settings, kernel: await context.kernel(), capacity: context.node.capacity() };
  try {
    const linux = containerResources(pod, container, sources);
    await context.runtime.updateContainerResources({ containerId: id, linux }, { signal });
  } catch (error) {
    signal.throwIfAborted();
    return { reason: "ResizeError", message: `cannot resize the container ${container.name}: ${messageOf(error)}` };
  } finally {
    record.notes.resized.add(id);
  }
}
