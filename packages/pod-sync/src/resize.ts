import type { ResizeOutcome } from "@kubelet-ts/admission";
import type { Container, Pod, PodStatus, Wait } from "@kubelet-ts/kube-model";
import type { ResizeReport } from "@kubelet-ts/pod-status";

export function resizeReport(
  desired: Pod,
  grant: ResizeOutcome,
  resizing: boolean,
  waits: readonly Wait[],
): ResizeReport {
  const reason = grant.kind === "deferred" ? "Deferred" : "Infeasible";
  const { generation } = desired.metadata;
  return {
    pending: grant.kind === "accepted" ? undefined : { reason, message: grant.message, generation },
    inProgress: resizing ? { error: waits.find((wait) => wait.reason === "ResizeError")?.message } : undefined,
  };
}

export function showsResizeInProgress(status: PodStatus | undefined): boolean {
  return status?.conditions?.some(({ type }) => type === "PodResizeInProgress") ?? false;
}

/** The message of the `ResizeCompleted` event. */
export function describeResize({ spec }: Pod): string {
  const sizesOf = (containers?: readonly Container[]): object[] | undefined =>
    containers?.map(({ name, resources: { limits, requests, claims } = {} }) => ({
      name,
      resources: { limits, requests, claims },
    }));
  const summary = { initContainers: sizesOf(spec.initContainers), containers: sizesOf(spec.containers) };
  return `Pod resize completed: ${JSON.stringify(summary)}`;
}
