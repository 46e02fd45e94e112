import type { Clock, Logger } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import type { Host } from "@kubelet-ts/host";
import type { EventRecorder, Pod } from "@kubelet-ts/kube-model";
import type { DockerConfigDirs } from "./node-keyring.ts";
import type { CredentialProvider } from "./provider-config.ts";
import type { ServiceAccounts } from "./provider-identity.ts";
import type { SecretLookup } from "./pull-secrets.ts";

export interface PullLimits {
  /** One by default, which is the kubelet's `serializeImagePulls`. `Infinity` is no limit. */
  maxParallelPulls?: number;
  /** Five by default, and zero is no limit. A pull beyond the rate fails and backs off. */
  pullsPerSecond?: number;
  /** Ten by default. */
  pullBurst?: number;
}

export interface ImagePullerOptions {
  images: Pick<CriClient["images"], "imageStatus" | "pullImage">;
  /** Read whenever a pull could start, so that a reload needs no restart. */
  limits?: () => PullLimits;
  /** Finds pull secrets. Without it, as on a node with no API server, each counts as missing. */
  secret?: SecretLookup;
  /** Without it, no Docker config is read. */
  dockerConfig?: DockerConfigDirs;
  /** From `loadCredentialProviders`. */
  credentialProviders?: readonly CredentialProvider[];
  serviceAccounts?: ServiceAccounts;
  /** Told of each pull that succeeded, once however many containers shared it. An unknown size is zero. */
  onPull?: (pull: { image: string; durationMs: number; sizeBytes: number }) => void;
  /**
   * Told when a pod begins to wait for a pull, an early one too. What it returns is called at the end, with nothing if
   * the pod gave up.
   */
  onPullWait?: (wait: { pod: Pod; image: string; isQueued: () => boolean }) => (outcome?: "pulled" | "failed") => void;
  host?: Host;
  events?: EventRecorder;
  clock?: Clock;
  logger?: Logger;
}
