import type { Subscribe } from "@kubelet-ts/base";
import type { CgroupsOptions } from "@kubelet-ts/cgroups";
import type { CallSettings } from "@kubelet-ts/cri-client";
import type { EvictionOptions } from "@kubelet-ts/eviction";
import type { NodeShutdownOptions } from "@kubelet-ts/eviction/shutdown";
import type { ImageGcOptions } from "@kubelet-ts/image-gc";
import type { ImagePullerOptions } from "@kubelet-ts/image-puller";
import type { KubeClientOptions } from "@kubelet-ts/kube-client";
import type { ObservedPod, Pod, PodStatus, PodUid } from "@kubelet-ts/kube-model";
import type { PlegOptions } from "@kubelet-ts/pleg";
import type { PodRuntimeOptions } from "@kubelet-ts/pod-runtime";
import type { PodState, PodWorkersOptions } from "@kubelet-ts/pod-workers";
import type { ProberOptions } from "@kubelet-ts/prober";
import type { PlacementObserver, PodResourcesRequest } from "@kubelet-ts/resource-managers";
import type { HandlerOptions } from "@kubelet-ts/server-api";
import type { CsiOptions, VolumeManagerOptions } from "@kubelet-ts/volume-manager";
import type { CertificateObservers } from "./certificate-metrics.ts";
import type { DeviceObservers } from "./device-metrics.ts";

type Hooks<Options, Name extends keyof Options> = Required<Pick<Options, Name>>;

/** For each package, the options through which it reports. Spread them into its factory's. */
export interface Observers {
  readonly certificates: CertificateObservers;
  readonly cgroups: Hooks<CgroupsOptions, "onOperation">;
  readonly criClient: Hooks<CallSettings, "onCall">;
  readonly csi: Hooks<CsiOptions, "onCall">;
  readonly devices: DeviceObservers;
  readonly eviction: Hooks<EvictionOptions, "onEviction">;
  readonly imageGc: Hooks<ImageGcOptions, "onRemoval">;
  readonly imagePuller: Hooks<ImagePullerOptions, "onPull"> & Pick<ImagePullerOptions, "onPullWait">;
  readonly kubeClient: Hooks<KubeClientOptions, "onAttempt" | "onCall">;
  readonly placement: Required<PlacementObserver>;
  readonly pleg: Hooks<PlegOptions, "onRelist">;
  readonly podResources: { onRequest: (request: PodResourcesRequest) => void };
  readonly podRuntime: Hooks<PodRuntimeOptions, "onAction">;
  readonly podStatus: { onWrite: (write: { delayMs: number }) => void };
  readonly podWorkers: Hooks<PodWorkersOptions, "onStep">;
  readonly prober: Hooks<ProberOptions, "onProbe">;
  readonly server: Hooks<HandlerOptions, "onRequest" | "onHealthCheck">;
  readonly shutdown: Hooks<NodeShutdownOptions, "onTimes">;
  readonly volumeManager: Hooks<VolumeManagerOptions, "onOperation">;
}

/** Those that follow a pod's sync. */
export type SyncObservers = Pick<Observers, "criClient" | "podRuntime" | "podWorkers">;

/** The node's pods as they are now. */
export interface PodView {
  states(): readonly PodState[];
  stateOf(uid: PodUid): PodState | undefined;
  statusOf(uid: PodUid): PodStatus | undefined;
  observed(uid: PodUid): ObservedPod;
  mirrorOf(uid: PodUid): Pod | undefined;
  /** A pod has entered another stage, has had a step run, or is gone. */
  readonly onChange: Subscribe<PodUid>;
}

/** Some of the packages, and some of their hooks. */
export type SomeObservers = { readonly [Package in keyof Observers]?: Partial<Observers[Package]> };

/** Objects are merged. Functions are both called, and so are those that they return to hear of an end. */
function join(first: unknown, second: unknown): unknown {
  if (!first || !second) return first ?? second;
  if (typeof first === "function" && typeof second === "function") {
    return (...news: unknown[]) => join(first(...news), second(...news));
  }
  const joined: Record<string, unknown> = { ...first };
  for (const [name, hook] of Object.entries(second)) joined[name] = join(joined[name], hook);
  return joined;
}

/** Observers that tell all of these, in order. */
export function joinObservers<First extends SomeObservers>(first: First, ...others: readonly SomeObservers[]): First {
  return others.reduce<unknown>(join, first) as First;
}
