import type { ObservedPod, Pod, Progress, Verdict } from "@kubelet-ts/kube-model";
import type { Parts } from "./parts.ts";

/**
 * Reserves a pod's hardware and then its room, in the Go kubelet's order, so that a pod short of both is rejected for
 * the same reason. Plugins are called last, and only for a pod that nothing else keeps out.
 */
export async function claimRoom(
  { admission, resources }: Pick<Parts, "admission" | "resources">,
  pod: Pod,
  observed: ObservedPod,
  signal: AbortSignal,
): Promise<Progress<Verdict | undefined>> {
  const adopted = observed.sandboxes.some(({ ready }) => ready);
  // The spec of a running pod may hold a resize that was refused.
  const granted = adopted ? admission.reserved().find(({ metadata }) => metadata.uid === pod.metadata.uid) : undefined;
  const reservation = resources.reserve(granted ?? pod, { adopted });
  if (reservation.kind === "waiting" || reservation.value) return reservation;
  const outcome = await admission.admit(pod, signal);
  if (outcome.kind === "waiting") return { kind: "waiting", waits: [outcome.wait] };
  if (outcome.kind === "rejected") return { kind: "done", value: outcome.verdict };
  return resources.confirm(granted ?? pod);
}
