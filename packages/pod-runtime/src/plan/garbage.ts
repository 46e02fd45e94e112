import { owesPostStop } from "./container.ts";
import { propose, type Plan, type Situation } from "./plan.ts";
import { mayBeRunning } from "./restart.ts";

/** Removes what neither the pod's status nor `logs --previous` needs. */
export function planGarbage(plan: Plan, situation: Situation): void {
  const { observed, policy } = situation;
  const newerCount = new Map<string, number>();
  for (const instance of observed.containers) {
    const newer = newerCount.get(instance.name) ?? 0;
    newerCount.set(instance.name, newer + 1);
    if (newer === 0 || instance.state === "removed" || mayBeRunning(instance)) continue;
    if (owesPostStop(situation, instance)) {
      propose(plan, situation, { kind: "post-stop", instance });
    } else if (newer > policy.deadInstancesKept || instance.state === "created") {
      propose(plan, situation, { kind: "remove", instance });
    }
  }
  for (const sandbox of observed.sandboxes.slice(1)) {
    const inUse = observed.containers.some(({ sandboxId, state }) => sandboxId === sandbox.id && state !== "removed");
    if (!inUse) propose(plan, situation, { kind: "remove-sandbox", sandbox });
  }
}
