import {
  containerHash,
  containerRole,
  CRI_ANNOTATIONS,
  graceSeconds,
  isSidecar,
  latestInstance,
  type Container,
  type ObservedContainer,
  type ObservedSandbox,
  type Wait,
} from "@kubelet-ts/kube-model";
import { containerSlot, type Action, type Situation } from "./plan.ts";
import { mayBeRunning, restartTiming, shouldRestart } from "./restart.ts";

/** What one container needs next, whatever its neighbours are doing. */
export type Need =
  | { readonly kind: "nothing" }
  | { readonly kind: "wait"; readonly wait: Wait }
  | { readonly kind: "action"; readonly action: Action };

const NOTHING: Need = { kind: "nothing" };
const act = (action: Action): Need => ({ kind: "action", action });

function isOutdated(container: Container, instance: ObservedContainer): boolean {
  return instance.annotations[CRI_ANNOTATIONS.hash] !== containerHash(container);
}

export function owesPostStop({ policy, notes }: Situation, instance: ObservedContainer): boolean {
  return policy.hasPostStopHooks && instance.state === "exited" && !notes.postStopped.has(instance.id);
}

function needOfRunning(situation: Situation, container: Container, instance: ObservedContainer): Need {
  const { pod, probes, policy, monotonicMs } = situation;
  const { name } = container;
  const stop = (message: string, restart: boolean, seconds = graceSeconds(pod)): Need =>
    act({ kind: "stop", instance, message, restart, stopByMs: monotonicMs + seconds * 1000 });

  if (containerRole(pod, name) === "ephemeral") return NOTHING;
  if (isOutdated(container, instance)) return stop(`Container ${name} definition changed, will be restarted`, true);

  const failed = probes.get(instance.id)?.failed;
  if (failed) {
    const restart = pod.spec.restartPolicy !== "Never" || isSidecar(pod, container);
    const probe = failed === "liveness" ? container.livenessProbe : container.startupProbe;
    const message = `Container ${name} failed ${failed} probe${restart ? ", will be restarted" : ""}`;
    return stop(message, restart, probe?.terminationGracePeriodSeconds);
  }

  // It may have had its signal from a stop that failed, or from an earlier agent.
  if (situation.notes.restartOwed.has(instance.id)) return stop(`Container ${name} will be restarted`, true);
  const stale: readonly string[] = policy.staleResources(pod, container, instance);
  if (stale.length === 0) return NOTHING;
  const needsRestart = container.resizePolicy?.some(
    ({ resourceName, restartPolicy }) => restartPolicy === "RestartContainer" && stale.includes(resourceName),
  );
  return needsRestart
    ? stop(`Container ${name} resize requires restart`, true)
    : act({ kind: "resize", container, instance });
}

function needOfEnded(
  situation: Situation,
  container: Container,
  ended: ObservedContainer,
  sandbox: ObservedSandbox,
): Need {
  if (owesPostStop(situation, ended)) return act({ kind: "post-stop", instance: ended });
  // Init containers prepare a sandbox, so a new one needs them again.
  const rerun = containerRole(situation.pod, container.name) === "init" && ended.sandboxId !== sandbox.id;
  if (!rerun && !shouldRestart(situation, container, ended)) return NOTHING;
  const timing = restartTiming(situation, container, ended);
  if (timing.kind === "later") return { kind: "wait", wait: timing.wait };
  return act({ kind: "create", container, sandbox, restartCount: ended.restartCount + 1, backOff: timing.backOff });
}

/** For an instance that may be running when it should not, or of which the runtime has lost track. */
function killAtOnce({ monotonicMs }: Situation, instance: ObservedContainer): Need {
  const message = `Container ${instance.name} is in the state ${instance.state}, try killing it before restart`;
  return act({ kind: "stop", instance, message, restart: false, stopByMs: monotonicMs });
}

export function needOf(situation: Situation, container: Container, sandbox: ObservedSandbox): Need {
  const inFlight = situation.working.get(containerSlot(container.name));
  if (inFlight) return act(inFlight);
  const instance = latestInstance(situation.observed, container.name);
  if (!instance) return act({ kind: "create", container, sandbox });
  const stray = situation.observed.containers.find(
    (other) => other.name === container.name && other !== instance && mayBeRunning(other),
  );
  if (stray) return killAtOnce(situation, stray);

  switch (instance.state) {
    case "created":
      return instance.sandboxId === sandbox.id && !isOutdated(container, instance)
        ? act({ kind: "start", container, instance })
        : act({ kind: "remove", instance });
    case "running":
      return needOfRunning(situation, container, instance);
    case "unknown":
      return killAtOnce(situation, instance);
    case "exited":
    case "removed":
      return needOfEnded(situation, container, instance, sandbox);
  }
}
