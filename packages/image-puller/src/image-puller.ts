import { createTasks, formatDuration, messageOf, silentLogger, systemClock, type Service } from "@kubelet-ts/base";
import { CriError } from "@kubelet-ts/cri-client";
import type { Image, PodSandboxConfig } from "@kubelet-ts/cri-client/api";
import {
  discardEvents,
  goQuote,
  podReference,
  type Container,
  type Pod,
  type PodUid,
  type Wait,
} from "@kubelet-ts/kube-model";
import { createEarlyPulls, type EarlyPull } from "./early-pulls.ts";
import type { ImagePullerOptions } from "./options.ts";
import { createPullBackOff } from "./pull-back-off.ts";
import { fetchPullSecrets, type PullSecrets, type SecretLookup } from "./pull-secrets.ts";
import { createPulls, type Pulled } from "./pulls.ts";
import { targetOf, type Target } from "./target.ts";

export type EnsuredImage =
  | {
      readonly kind: "ready";
      /** Create the container from this, since a tag can move. */
      readonly imageRef: string;
      /** The image's user: a number, which is 0 if it names none, or else a name. */
      readonly uid?: bigint;
      readonly username: string;
    }
  | { readonly kind: "failed"; readonly wait: Wait };

/** Pulls happen only while it runs. */
export interface ImagePuller extends Service {
  /** Applies the container's pull policy and records the events. After a failure, call again at `wait.retryAtMs`. */
  ensure(
    pod: Pod,
    container: Container,
    options: { sandboxConfig?: PodSandboxConfig },
    signal: AbortSignal,
  ): Promise<EnsuredImage>;
  /** Starts the pulls that a new pod will need. They end with the signal, or when the pod is forgotten. */
  prefetch(pod: Pod, signal: AbortSignal): void;
  forget(uid: PodUid): void;
  /** Call it when `limits` have changed, so that waiting pulls start at once. */
  reconsider(): void;
}

/** One call of `ensure`. */
interface Turn {
  readonly pod: Pod;
  readonly container: Container;
  /** The image as the pod wrote it, in quotes. */
  readonly quoted: string;
  readonly sandboxConfig?: PodSandboxConfig;
  readonly signal: AbortSignal;
}

/** How long a pod's status shows a failed pull before it shows the back-off. */
const SHOW_FAILURE_MS = 3000;
/** No event tells that someone has loaded an image, or that the image store works again. */
const LOOK_AGAIN_MS = 10_000;

/** Reasons that a runtime can put at the start of its error. */
const RUNTIME_REASONS = {
  RegistryUnavailable: "the registry is unavailable",
  SignatureValidationFailed: "the signature validation failed",
};

const noSecrets: SecretLookup = async () => ({ kind: "missing" });

function ready(imageRef: string, { uid, username }: Image): EnsuredImage {
  if (!uid && username !== "") return { kind: "ready", imageRef, username };
  return { kind: "ready", imageRef, uid: uid?.value ?? 0n, username: "" };
}

function classify({ image }: Container, error: string): { reason: string; message: string } {
  const [reason, why] = Object.entries(RUNTIME_REASONS).find(([prefix]) => error.startsWith(prefix)) ?? [];
  if (!reason) return { reason: "ErrImagePull", message: error };
  return { reason, message: `image pull failed for ${image} because ${why}${error.slice(reason.length)}` };
}

export function createImagePuller(options: ImagePullerOptions): ImagePuller {
  const { secret = noSecrets, events = discardEvents, clock = systemClock, logger = silentLogger } = options;
  const tasks = createTasks();
  const pulls = createPulls(options, tasks);
  const earlyPulls = createEarlyPulls({ pulls, secret, tasks, clock, logger });
  const backOff = createPullBackOff(clock);

  function record({ pod, container }: Turn, type: "Normal" | "Warning", reason: string, message: string): void {
    events.record(podReference(pod, container.name), type, reason, message);
  }

  function fail(turn: Turn, reason: string, message: string, retryAtMs?: number): EnsuredImage {
    record(turn, "Warning", "Failed", `Error: ${reason}`);
    return { kind: "failed", wait: { reason, message, container: turn.container.name, retryAtMs } };
  }

  function refuse(turn: Turn, eventReason: string, reason: string, message: string): EnsuredImage {
    record(turn, "Warning", eventReason, message);
    return fail(turn, reason, message, reason === "InvalidImageName" ? undefined : clock.monotonicMs() + LOOK_AGAIN_MS);
  }

  function failPull(turn: Turn, target: Target, error: string): EnsuredImage {
    const { reason, message } = classify(turn.container, error);
    record(turn, "Warning", "Failed", `Failed to pull image ${turn.quoted}: ${error}`);
    backOff.failed(target, `${reason}: ${message}`);
    return fail(turn, reason, message, clock.monotonicMs() + SHOW_FAILURE_MS);
  }

  function announcePulled(turn: Turn, { imageRef, durationMs, totalMs }: Pulled, image: Image): EnsuredImage {
    const took = `${formatDuration(Math.floor(durationMs))} (${formatDuration(Math.floor(totalMs))} including waiting)`;
    record(
      turn,
      "Normal",
      "Pulled",
      `Successfully pulled image ${turn.quoted} in ${took}. Image size: ${image.size} bytes.`,
    );
    return ready(imageRef, image);
  }

  async function fetchSecrets(pod: Pod, signal: AbortSignal): Promise<PullSecrets> {
    const secrets = await fetchPullSecrets(pod, secret, signal);
    if (secrets.unavailable.length > 0) {
      const names = secrets.unavailable.join(", ");
      const message = `Unable to retrieve some image pull secrets (${names}); attempting to pull the image may not succeed.`;
      events.record(podReference(pod), "Warning", "FailedToRetrieveImagePullSecret", message);
    }
    return secrets;
  }

  /** A missing secret is worth a warning even when this node happens to have the image, but not worth a delay. */
  function checkSecretsAside(pod: Pod): void {
    if (!pod.spec.imagePullSecrets?.length) return;
    tasks.spawn(async (signal) => {
      await fetchSecrets(pod, signal).catch((error: unknown) =>
        logger.debug(4, "Pull secrets were not checked", { err: messageOf(error) }),
      );
    });
  }

  async function pull(turn: Turn, target: Target): Promise<EnsuredImage> {
    const { pod, quoted, sandboxConfig, signal } = turn;
    const hold = backOff.holdOn(target);
    if (hold) {
      const message = `Back-off pulling image ${quoted}`;
      record(turn, "Normal", "BackOff", message);
      return fail(turn, "ImagePullBackOff", `${message}: ${hold.cause}`, hold.untilMs);
    }
    const secrets = await fetchSecrets(pod, signal);
    record(turn, "Normal", "Pulling", `Pulling image ${quoted}`);
    const onSlow = (waitedMs: number, isQueued: boolean): void => {
      const doing = isQueued ? "waiting for other pulls to end before pulling" : "pulling";
      record(turn, "Normal", "StillPulling", `Still ${doing} image ${quoted} after ${formatDuration(waitedMs)}`);
    };
    const outcome = await pulls.pull(target, { secrets, early: false, sandboxConfig, onSlow }, signal);
    if (outcome.kind === "failed") return failPull(turn, target, outcome.message);
    const image = await pulls.inspect(target, outcome.imageRef, signal);
    if (!image) return failPull(turn, target, "the image was removed as soon as it was pulled");
    backOff.succeeded(target);
    return announcePulled(turn, outcome, image);
  }

  async function obtain(turn: Turn, target: Target, early: EarlyPull | undefined): Promise<EnsuredImage> {
    const { pod, quoted, signal } = turn;
    if (target.policy === "Always" && !early?.usable(target)) return pull(turn, target);
    const image = await pulls.inspect(target, target.image, signal);
    if (!image) {
      if (target.policy !== "Never") return pull(turn, target);
      const message = `Container image ${quoted} is not present with pull policy of Never`;
      return refuse(turn, "ErrImageNeverPull", "ErrImageNeverPull", message);
    }
    checkSecretsAside(pod);
    const pulled = early?.usable(target);
    if (pulled) {
      record(turn, "Normal", "Pulling", `Pulling image ${quoted}`);
      return announcePulled(turn, { ...pulled, imageRef: image.id }, image);
    }
    record(turn, "Normal", "Pulled", `Container image ${quoted} already present on machine`);
    return ready(image.id, image);
  }

  return {
    run: tasks.run,
    async ensure(pod, container, { sandboxConfig }, signal) {
      const quoted = goQuote(container.image ?? "");
      const turn = { pod, container, quoted, sandboxConfig, signal };
      const target = targetOf(pod, container);
      if (target.kind === "invalid") {
        const message = `Failed to apply default image tag ${quoted}: couldn't parse image name ${quoted}: ${target.message}`;
        return refuse(turn, "InspectFailed", "InvalidImageName", message);
      }
      const early = earlyPulls.claim(pod, container);
      try {
        return await obtain(turn, target, early);
      } catch (error) {
        if (!(error instanceof CriError)) throw error;
        return refuse(
          turn,
          "InspectFailed",
          "ImageInspectError",
          `Failed to inspect image ${quoted}: ${error.message}`,
        );
      } finally {
        early?.cancel();
      }
    },
    prefetch: earlyPulls.begin,
    reconsider: pulls.reconsider,
    forget(uid) {
      earlyPulls.forget(uid);
      backOff.forget(uid);
    },
  };
}
