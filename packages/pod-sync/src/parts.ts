import type { Admission } from "@kubelet-ts/admission";
import type { Clock, Logger, Watched } from "@kubelet-ts/base";
import type { Cgroups } from "@kubelet-ts/cgroups";
import type { ContainerLogs } from "@kubelet-ts/container-logs";
import type { Host } from "@kubelet-ts/host";
import type { ImagePuller } from "@kubelet-ts/image-puller";
import type { PodObjects } from "@kubelet-ts/kube-client";
import type { EventRecorder, Layout } from "@kubelet-ts/kube-model";
import type { Pleg } from "@kubelet-ts/pleg";
import type { PodRuntime } from "@kubelet-ts/pod-runtime";
import type { PodSources } from "@kubelet-ts/pod-sources";
import type { PodStatuses } from "@kubelet-ts/pod-status";
import type { PodWorkersOptions } from "@kubelet-ts/pod-workers";
import type { Prober } from "@kubelet-ts/prober";
import type { ResourceManagers } from "@kubelet-ts/resource-managers";
import type { VolumeManager } from "@kubelet-ts/volume-manager";

/** The caller runs each part; `pod-sync` only calls it and listens to it. */
type Part<Service> = Omit<Service, "run">;

export interface RuntimeReadiness {
  readonly ready: boolean;
  readonly networkReady: boolean;
  readonly networkMessage: string;
}

export interface PodSyncOptions {
  sources: Part<PodSources>;
  admission: Admission;
  resources: Part<ResourceManagers>;
  cgroups: Part<Cgroups>;
  volumes: Part<VolumeManager>;
  images: Pick<ImagePuller, "prefetch" | "forget">;
  podRuntime: Part<PodRuntime>;
  pleg: Pick<Pleg, "onEvent">;
  prober: Part<Prober>;
  status: Part<PodStatuses>;
  logs: Pick<ContainerLogs, "track" | "forget">;
  runtimeState: Watched<RuntimeReadiness>;
  /** Absent on a node with no API server. */
  objects?: Pick<PodObjects, "track" | "forget" | "onChange">;
  onStep?: PodWorkersOptions["onStep"];
  events?: EventRecorder;
  layout?: Layout;
  host?: Pick<Host, "files">;
  clock?: Clock;
  logger?: Logger;
}

export type Parts = PodSyncOptions & Required<Omit<PodSyncOptions, "objects" | "onStep">>;
