import { createScope, messageOf, onAbort, type Clock, type Logger, type Scope, type Tasks } from "@kubelet-ts/base";
import { findContainer, type Container, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import { fetchPullSecrets, type SecretLookup } from "./pull-secrets.ts";
import type { Pulled, Pulls } from "./pulls.ts";
import { targetOf, type Target } from "./target.ts";

export interface EarlyPull {
  /** What it pulled, if it has finished and that still holds for its container. */
  usable(target: Target): Pulled | undefined;
  cancel(): void;
}

/** Pulls that run ahead of their containers. They record no event and start no back-off. */
export interface EarlyPulls {
  /** Only the first call for a pod does anything. */
  begin(pod: Pod, signal: AbortSignal): void;
  /** Hands a container its early pull, once. */
  claim(pod: Pod, container: Container): EarlyPull | undefined;
  forget(uid: PodUid): void;
}

export interface EarlyPullsOptions {
  pulls: Pulls;
  secret: SecretLookup;
  tasks: Tasks;
  clock: Clock;
  logger: Logger;
}

/** A pod may wait hours for a volume, and `Always` should not then mean the tag of hours ago. */
const ALWAYS_HOLDS_MS = 60_000;

export function createEarlyPulls({ pulls, secret, tasks, clock, logger }: EarlyPullsOptions): EarlyPulls {
  const pods = new Map<PodUid, Map<string, EarlyPull>>();

  async function pullIfNeeded(target: Target, signal: AbortSignal): Promise<Pulled | undefined> {
    if (target.policy !== "Always" && (await pulls.inspect(target, target.image, signal))) return undefined;
    const secrets = await fetchPullSecrets(target.pod, secret, signal);
    const outcome = await pulls.pull(target, { secrets, early: true }, signal);
    if (outcome.kind === "failed") throw new Error(outcome.message);
    return outcome;
  }

  function start(target: Target, scope: Scope): EarlyPull {
    let pulled: Pulled | undefined;
    let pulledAtMs = 0;
    tasks.spawn(async (stop) => {
      const detach = onAbort(stop, () => scope.cancel());
      try {
        pulled = await pullIfNeeded(target, scope.signal);
        pulledAtMs = clock.monotonicMs();
      } catch (error) {
        logger.debug(4, "An early pull did not finish", { image: target.image, err: messageOf(error) });
      } finally {
        detach();
        scope.close();
      }
    });
    return {
      usable({ image, policy, followsInit }) {
        const isOutdated = policy === "Always" && (followsInit || clock.monotonicMs() - pulledAtMs > ALWAYS_HOLDS_MS);
        return image === target.image && !isOutdated ? pulled : undefined;
      },
      cancel: () => scope.cancel(),
    };
  }

  return {
    begin(pod, signal) {
      if (pods.has(pod.metadata.uid)) return;
      const byContainer = new Map<string, EarlyPull>();
      pods.set(pod.metadata.uid, byContainer);
      const images = new Set<string>();
      for (const container of [...(pod.spec.initContainers ?? []), ...pod.spec.containers]) {
        const target = targetOf(pod, container);
        if (target.kind === "invalid" || target.policy === "Never") continue;
        if (images.has(target.image) && (target.policy !== "Always" || target.followsInit)) continue;
        images.add(target.image);
        byContainer.set(container.name, start(target, createScope(signal)));
      }
    },
    claim(pod, { name, image }) {
      // An image volume is asked for in the name of the container that mounts it, whose own pull must go on.
      if (findContainer(pod, name)?.image !== image) return undefined;
      const { uid } = pod.metadata;
      const early = pods.get(uid)?.get(name);
      pods.get(uid)?.delete(name);
      return early;
    },
    forget(uid) {
      for (const early of pods.get(uid)?.values() ?? []) early.cancel();
      pods.delete(uid);
    },
  };
}
