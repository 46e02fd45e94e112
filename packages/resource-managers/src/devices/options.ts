import type { Clock, Logger } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";
import type { EventRecorder, PodUid, ResourceList } from "@kubelet-ts/kube-model";
import type { Grpc } from "@kubelet-ts/plugins";
import type { openDeviceManager } from "./manager.ts";
import type { Survivors } from "./survivors.ts";

/** What the Node should say of each resource that a plugin offers or has offered. */
export interface DeviceCapacity {
  readonly capacity: ResourceList;
  readonly allocatable: ResourceList;
  /** Those whose plugin has not come back in time. */
  readonly retired: readonly string[];
}

export interface DevicePluginsOptions {
  /** Called when a plugin first connects, or at the start if devices were in use. */
  load?: () => Promise<{ openDeviceManager: typeof openDeviceManager }>;
  /** Told of each request to register, a refused one too. */
  onRegistration?: (registration: { resource: string }) => void;
  /** Told of each call of a plugin's `Allocate`. */
  onAllocation?: (allocation: { resource: string; durationMs: number }) => void;
  events?: EventRecorder;
  grpc?: Grpc;
  host?: Host;
  clock?: Clock;
  logger?: Logger;
}

/** What the part that is always there hands to the part that is loaded. */
export interface DeviceContext extends Required<Omit<DevicePluginsOptions, "load">> {
  readonly survivors: Survivors;
  report(capacity: DeviceCapacity): void;
  wake(uid: PodUid): void;
}
