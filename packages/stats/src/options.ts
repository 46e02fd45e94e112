import type { Clock, Logger, Tasks } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import type { Host } from "@kubelet-ts/host";
import type { Layout, NodeStatus, ObservedPod, Pod, PodUid } from "@kubelet-ts/kube-model";
import type { StorageUsage } from "./node-storage.ts";

/** Cgroups are paths from the top of the hierarchy, such as `/kubepods`. */
export interface StatsOptions {
  nodeName: string;
  pods: {
    list(): readonly Pod[];
    observed(uid: PodUid): ObservedPod;
  };
  /** The cgroup that holds this pod and no other. The runtime is asked about a pod that has none. */
  cgroupOf: (pod: Pod) => string | undefined;
  /** The cgroup of all pods, once that is known. */
  podsCgroup?: () => string | undefined;
  /** Further system containers of the summary, by name. `kubelet` is by default the cgroup of this process. */
  systemCgroups?: Readonly<Record<string, string>>;
  /** Where a volume that is ready is on the node. */
  volumePath?: (uid: PodUid, volumeName: string) => string | undefined;
  /** How to measure a volume whose filesystem is not to be asked, such as one of a CSI driver. */
  volumeMeter?: (
    uid: PodUid,
    volumeName: string,
  ) => ((signal: AbortSignal) => Promise<Omit<StorageUsage, "atMs"> | undefined>) | undefined;
  /** Gives the labels of the `machine_*` metrics. */
  nodeInfo?: () => NodeStatus["nodeInfo"];
  runtime: Pick<
    CriClient["runtime"],
    "listContainerStats" | "podSandboxStats" | "podSandboxStatus" | "listPodSandboxMetrics" | "listMetricDescriptors"
  >;
  images: Pick<CriClient["images"], "imageFsInfo">;
  /** How long a measurement of disk usage is good for: a minute by default. If negative, volumes are not reported. */
  diskPeriodMs?: number;
  /** Whether to report pressure stall information, where the kernel has it. The default is true. */
  pressure?: boolean;
  layout?: Layout;
  host?: Pick<Host, "files" | "mounts" | "machine" | "foreign">;
  clock?: Clock;
  logger?: Logger;
}

type Defaulted = "diskPeriodMs" | "pressure" | "layout" | "host" | "clock" | "logger";

export interface Context extends Omit<StatsOptions, Defaulted>, Required<Pick<StatsOptions, Defaulted>> {
  /** Owns the work that callers share, and that may outlast them. */
  readonly tasks: Tasks;
}
