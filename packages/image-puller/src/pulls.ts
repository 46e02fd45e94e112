import { messageOf, silentLogger, systemClock, type Cancel, type Tasks } from "@kubelet-ts/base";
import { CriError } from "@kubelet-ts/cri-client";
import type { Image, PodSandboxConfig } from "@kubelet-ts/cri-client/api";
import { systemHost } from "@kubelet-ts/host";
import { podLabels } from "@kubelet-ts/kube-model";
import { loginsFor, type Login } from "./keyring.ts";
import { readNodeKeyring } from "./node-keyring.ts";
import type { ImagePullerOptions } from "./options.ts";
import { createPlugin } from "./provider-plugin.ts";
import { createPullQueue, type PullOutcome, type PullRequest, type QueueLimits } from "./pull-queue.ts";
import { keyringOfSecrets, type PullSecrets } from "./pull-secrets.ts";
import type { Target } from "./target.ts";

export interface PullDetails {
  readonly secrets: PullSecrets;
  readonly early: boolean;
  readonly sandboxConfig?: PodSandboxConfig;
  /** Told from time to time while the pull takes long. */
  readonly onSlow?: (waitedMs: number, isQueued: boolean) => void;
}

export interface Pulled {
  readonly kind: "pulled";
  readonly imageRef: string;
  readonly durationMs: number;
  /** With the time spent on credentials and in the queue. */
  readonly totalMs: number;
}

/** The runtime's image store, with credentials and limits in front of it. */
export interface Pulls {
  inspect(target: Target, reference: string, signal: AbortSignal): Promise<Image | undefined>;
  pull(
    target: Target,
    details: PullDetails,
    signal: AbortSignal,
  ): Promise<Pulled | { kind: "failed"; message: string }>;
  reconsider(): void;
}

/** Shorter passwords would blank out ordinary words of a message. */
const MIN_REDACTED_LENGTH = 6;

/** Each reminder comes after as long again, up to this gap, so that a pod's allowance of events lasts. */
const REMINDERS = { firstMs: 30_000, maxGapMs: 600_000 };

function describeFailure(error: unknown, login: Login | undefined): string {
  // With no code in front, a runtime's own reason such as RegistryUnavailable starts the message.
  const message = error instanceof CriError && error.code === "UNKNOWN" ? error.detail : messageOf(error);
  if (!login) return message;
  const secrets = [Buffer.from(`${login.username}:${login.password}`).toString("base64"), login.password];
  return secrets
    .filter((secret) => secret.length >= MIN_REDACTED_LENGTH)
    .reduce((text, secret) => text.replaceAll(secret, "[redacted]"), message);
}

export function createPulls(options: ImagePullerOptions, tasks: Tasks): Pulls {
  const { images, dockerConfig, serviceAccounts, onPull, onPullWait, credentialProviders = [] } = options;
  const { host = systemHost, clock = systemClock, logger = silentLogger } = options;
  const limits = (): QueueLimits => {
    const { maxParallelPulls = 1, pullsPerSecond = 5, pullBurst = 10 } = options.limits?.() ?? {};
    return { slots: maxParallelPulls, perSecond: pullsPerSecond, burst: pullBurst };
  };
  const queue = createPullQueue({ limits, tasks, clock });
  const plugins = credentialProviders.map((provider) =>
    createPlugin(provider, { processes: host.processes, serviceAccounts, tasks, clock, logger }),
  );

  async function nodeLogins({ pod, repository }: Target, signal: AbortSignal): Promise<Login[]> {
    const [fromFile, ...fromPlugins] = await Promise.all([
      dockerConfig ? readNodeKeyring(dockerConfig, host.files, logger) : [],
      ...plugins.map((plugin) => plugin(pod, repository, signal)),
    ]);
    return [...loginsFor(fromFile, repository), ...loginsFor(fromPlugins.flat(), repository)];
  }

  /** Asks for the size on the side, so that the pod does not wait for it. */
  function reportPull(image: string, imageRef: string, durationMs: number): void {
    if (!onPull) return;
    tasks.spawn(async (signal) => {
      const status = await images.imageStatus({ image: { image: imageRef } }, { signal }).catch(() => undefined);
      onPull({ image, durationMs, sizeBytes: Number(status?.image?.size ?? 0) });
    });
  }

  async function tryLogins(
    target: Target,
    details: PullDetails,
    logins: Login[],
    signal: AbortSignal,
  ): Promise<PullOutcome> {
    const { name, namespace, uid, annotations } = target.pod.metadata;
    const labels = { ...target.pod.metadata.labels, ...podLabels(target.pod) };
    const image = { image: target.image, annotations };
    // Runtimes choose a signature policy or a snapshotter by the pod, so an early pull must name it too.
    const sandboxConfig = details.sandboxConfig ?? { metadata: { name, namespace, uid }, labels, annotations };
    const startedAtMs = clock.monotonicMs();
    const failures = new Set<string>();
    for (const auth of logins.length > 0 ? logins : [undefined]) {
      try {
        const { imageRef } = await images.pullImage({ image, auth, sandboxConfig }, { signal });
        const durationMs = clock.monotonicMs() - startedAtMs;
        reportPull(target.image, imageRef, durationMs);
        return { kind: "pulled", imageRef, durationMs };
      } catch (error) {
        failures.add(describeFailure(error, auth));
      }
    }
    const message = [...failures].join(", ");
    return { kind: "failed", message: failures.size > 1 ? `[${message}]` : message };
  }

  async function awaitPull(
    { pod, image }: Target,
    { onSlow }: PullDetails,
    request: PullRequest,
    signal: AbortSignal,
  ): Promise<PullOutcome> {
    const isQueued = (): boolean => queue.isQueued(request);
    let cancelReminder: Cancel | undefined;
    const remindAfter = (waitedMs: number): void => {
      const gapMs = Math.min(waitedMs || REMINDERS.firstMs, REMINDERS.maxGapMs);
      cancelReminder = clock.after(gapMs, () => {
        onSlow?.(waitedMs + gapMs, isQueued());
        remindAfter(waitedMs + gapMs);
      });
    };
    if (onSlow) remindAfter(0);
    const ended = onPullWait?.({ pod, image, isQueued });
    let outcome: PullOutcome | undefined;
    try {
      outcome = await queue.request(request, signal);
      return outcome;
    } finally {
      cancelReminder?.();
      ended?.(outcome?.kind);
    }
  }

  return {
    reconsider: queue.reconsider,
    async inspect({ pod }, reference, signal) {
      const image = { image: reference, annotations: pod.metadata.annotations };
      return (await images.imageStatus({ image }, { signal })).image;
    },
    async pull(target, details, signal) {
      const askedAtMs = clock.monotonicMs();
      const own = keyringOfSecrets(details.secrets);
      if (own.kind === "invalid") return { kind: "failed", message: own.message };
      const logins = [...loginsFor(own.keyring, target.repository), ...(await nodeLogins(target, signal))];
      const request: PullRequest = {
        key: JSON.stringify([target.image, target.pod.spec.runtimeClassName, logins]),
        early: details.early,
        fresh: !details.early && target.policy === "Always" && target.followsInit,
        pull: (shared) => tryLogins(target, details, logins, shared),
      };
      const outcome = await awaitPull(target, details, request, signal);
      if (outcome.kind === "failed") return outcome;
      return { ...outcome, totalMs: Math.max(outcome.durationMs, clock.monotonicMs() - askedAtMs) };
    },
  };
}
