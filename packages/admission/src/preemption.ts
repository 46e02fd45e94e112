import { isCriticalPod, qosClass, type Pod, type QosClass, type Verdict } from "@kubelet-ts/kube-model";
import { demandOf, totalDemand, type Amounts, type Shortage } from "./resources.ts";

export const PREEMPTED: Verdict = {
  reason: "Preempting",
  message: "Preempted in order to admit critical pod",
  condition: {
    type: "DisruptionTarget",
    status: "True",
    reason: "TerminationByKubelet",
    message: "Pod was preempted by Kubelet to accommodate a critical pod.",
  },
};

export type PreemptionPlan =
  | { readonly kind: "possible"; readonly victims: readonly Pod[] }
  | { readonly kind: "impossible"; readonly verdict: Verdict };

const MOST_PROTECTED_FIRST: readonly QosClass[] = ["Guaranteed", "Burstable", "BestEffort"];

function outranks(critical: Pod, other: Pod): boolean {
  return !isCriticalPod(other) || (critical.spec.priority ?? -Infinity) > (other.spec.priority ?? Infinity);
}

/** What is still lacking once these pods are gone. */
function lackingWithout(lacking: Amounts, gone: readonly Pod[]): Amounts {
  const rest = [...lacking].map(([resource, amount]) => [resource, amount - totalDemand(gone, resource)] as const);
  return new Map(rest.filter(([, amount]) => amount > 0n));
}

/** The pod that comes closest to making up the lack and, of several, the smallest. */
function bestVictim(candidates: readonly Pod[], lacking: Amounts): Pod | undefined {
  const gap = (pod: Pod): number =>
    [...lackingWithout(lacking, [pod])].reduce(
      (sum, [resource, left]) => sum + (Number(left) / Number(lacking.get(resource))) ** 2,
      0,
    );
  const size = (pod: Pod, resource: string): number => Number(demandOf(pod).get(resource) ?? 0n);
  return candidates.toSorted(
    (a, b) => gap(a) - gap(b) || size(a, "memory") - size(b, "memory") || size(a, "cpu") - size(b, "cpu"),
  )[0];
}

function impossible(lacking: Amounts): PreemptionPlan {
  const amounts = [...lacking].map(([resource, amount]) => `(res: ${resource}, q: ${amount}), `).join("");
  const message =
    "Unexpected error while attempting to recover from admission failure: preemption: " +
    `error finding a set of pods to preempt: no set of running pods found to reclaim resources: [${amounts}]`;
  return { kind: "impossible", verdict: { reason: "UnexpectedAdmissionError", message } };
}

/** Chooses who makes way for a critical pod. A QoS class gives only what all the pods below it could not. */
export function planPreemption(critical: Pod, running: readonly Pod[], shortages: readonly Shortage[]): PreemptionPlan {
  const lacking = new Map(
    shortages.map(({ resource, requested, used, capacity }) => [resource, used + requested - capacity]),
  );
  let unvisited = running.filter((pod) => outranks(critical, pod));
  const outOfReach = lackingWithout(lacking, unvisited);
  if (outOfReach.size > 0) return impossible(outOfReach);

  const victims: Pod[] = [];
  for (const qos of MOST_PROTECTED_FIRST) {
    const candidates = new Set(unvisited.filter((pod) => qosClass(pod) === qos));
    unvisited = unvisited.filter((pod) => !candidates.has(pod));
    for (;;) {
      const share = lackingWithout(lacking, [...victims, ...unvisited]);
      const victim = share.size > 0 ? bestVictim([...candidates], share) : undefined;
      if (!victim) break;
      candidates.delete(victim);
      victims.push(victim);
    }
  }
  return { kind: "possible", victims };
}
