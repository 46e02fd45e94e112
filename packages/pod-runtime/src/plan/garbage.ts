import type { ObservedContainer, ObservedPod, ObservedSandbox } from "@kubelet-ts/kube-model";
import { owesPostStop } from "./container.ts";
import { propose, type Plan, type Policy, type Situation } from "./plan.ts";
import { mayBeRunning } from "./restart.ts";

export type GarbagePolicy = Pick<Policy, "deadInstancesKept" | "minDeadAgeMs">;

export interface DeadInstance {
  readonly instance: ObservedContainer;
  /** How many instances of its container came after it. */
  readonly newer: number;
}

export function deadInstances({ containers }: ObservedPod): DeadInstance[] {
  const counts = new Map<string, number>();
  return containers.flatMap((instance) => {
    const newer = counts.get(instance.name) ?? 0;
    counts.set(instance.name, newer + 1);
    return instance.state === "removed" || mayBeRunning(instance) ? [] : [{ instance, newer }];
  });
}

export function isOldEnough({ instance }: DeadInstance, { minDeadAgeMs }: GarbagePolicy, nowMs: number): boolean {
  // With no minimum, a clock that was set back keeps nothing.
  return minDeadAgeMs <= 0 || nowMs - instance.createdAtMs >= minDeadAgeMs;
}

/** Neither the pod's status nor `logs --previous` needs it. */
export function isSurplus({ instance, newer }: DeadInstance, { deadInstancesKept }: GarbagePolicy): boolean {
  return newer > deadInstancesKept || (newer > 0 && instance.state === "created");
}

/** The sandboxes, other than the newest, that no container is in. */
export function emptySandboxes({ sandboxes, containers }: ObservedPod): ObservedSandbox[] {
  return sandboxes
    .slice(1)
    .filter(({ id }) => !containers.some(({ sandboxId, state }) => sandboxId === id && state !== "removed"));
}

/** A running pod clears up after itself at once. What has to wait, or depends on other pods, is the collector's. */
export function planGarbage(plan: Plan, situation: Situation): void {
  const { observed, policy, nowMs } = situation;
  for (const dead of deadInstances(observed).filter(({ newer }) => newer > 0)) {
    const { instance } = dead;
    if (owesPostStop(situation, instance)) {
      propose(plan, situation, { kind: "post-stop", instance });
    } else if (isSurplus(dead, policy) && isOldEnough(dead, policy, nowMs)) {
      propose(plan, situation, { kind: "remove", instance });
    }
  }
  for (const sandbox of emptySandboxes(observed)) propose(plan, situation, { kind: "remove-sandbox", sandbox });
}
