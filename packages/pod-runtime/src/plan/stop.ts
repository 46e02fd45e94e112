import { isSidecar, type ObservedContainer, type Pod } from "@kubelet-ts/kube-model";
import { owesPostStop } from "./container.ts";
import { containerSlot, emptyPlan, propose, type Action, type Plan, type Situation } from "./plan.ts";
import { mayBeRunning } from "./restart.ts";

/** However little is left of the grace period, a container gets this long between SIGTERM and SIGKILL. */
export const MIN_GRACE_MS = 2000;

interface Teardown {
  readonly stopByMs: number;
  /** The pod goes on in a new sandbox, so what is interrupted has not finished, whatever its exit code. */
  readonly restart: boolean;
}

/** Sidecars outlive the containers that they serve, so they stop last, and in reverse. Lower ranks stop first. */
function stopRank(pod: Pod, name: string): number {
  const sidecars = (pod.spec.initContainers ?? []).filter((container) => isSidecar(pod, container));
  return sidecars.toReversed().findIndex((sidecar) => sidecar.name === name) + 1;
}

function isOvertaken(action: Action, stopByMs: number, monotonicMs: number): boolean {
  if (action.kind === "stop" || action.kind === "pre-stop") {
    return action.stopByMs > Math.max(stopByMs, monotonicMs + MIN_GRACE_MS) && monotonicMs >= stopByMs - MIN_GRACE_MS;
  }
  return action.kind === "run-sandbox" || action.kind === "create" || action.kind === "start";
}

function planContainerStop(
  plan: Plan,
  situation: Situation,
  instance: ObservedContainer,
  { stopByMs, restart }: Teardown,
): void {
  const { pod, observed, notes, working, monotonicMs } = situation;
  const { id, name } = instance;
  const waitsItsTurn =
    monotonicMs < stopByMs &&
    observed.containers.some((other) => mayBeRunning(other) && stopRank(pod, other.name) < stopRank(pod, name));
  if (!waitsItsTurn) {
    const message = `Stopping container ${name}`;
    propose(plan, situation, { kind: "stop", instance, stopByMs, message, restart });
  } else if (!notes.preStopped.has(id)) {
    propose(plan, situation, { kind: "pre-stop", instance, stopByMs });
  }

  // The plan must be made again when a sidecar's patience ends, or a stop under a longer grace period is overtaken.
  const inFlight = working.get(containerSlot(name));
  const tooSlow = inFlight !== undefined && "stopByMs" in inFlight && inFlight.stopByMs > stopByMs;
  const dueMs = tooSlow ? stopByMs - MIN_GRACE_MS : waitsItsTurn ? stopByMs : -Infinity;
  const retryAtMs = dueMs > monotonicMs ? dueMs : undefined;
  plan.waits.push({ reason: "ContainerStopping", message: `container ${name} has not exited yet`, retryAtMs });
}

/** Plans the end of every container and then of every sandbox, and says whether all are down. */
export function planTeardown(plan: Plan, situation: Situation, teardown: Teardown): boolean {
  const { stopByMs } = teardown;
  const { observed, working, notes, monotonicMs } = situation;
  for (const [slot, action] of working) if (isOvertaken(action, stopByMs, monotonicMs)) plan.cancels.push(slot);

  const running = observed.containers.filter(mayBeRunning);
  for (const instance of running) planContainerStop(plan, situation, instance, teardown);
  const unhooked = observed.containers.filter((instance) => owesPostStop(situation, instance));
  for (const instance of unhooked) propose(plan, situation, { kind: "post-stop", instance });
  const containerWork = [...working.keys()].some((slot) => slot === "sandbox" || slot.startsWith("container/"));
  if (running.length > 0 || unhooked.length > 0 || containerWork) return false;

  const unstopped = observed.sandboxes.filter(({ id, ready }) => ready || !notes.stoppedSandboxes.has(id));
  for (const sandbox of unstopped) propose(plan, situation, { kind: "stop-sandbox", sandbox });
  return unstopped.length === 0 && working.size === 0;
}

/** What to do now to stop a pod by the given time. Pure. */
export function planStop(situation: Situation, stopByMs: number): Plan {
  const plan = emptyPlan();
  plan.done = planTeardown(plan, situation, { stopByMs, restart: false });
  return plan;
}
