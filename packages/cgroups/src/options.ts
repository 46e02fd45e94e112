import type { Clock, Logger } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import type { DBus, Host } from "@kubelet-ts/host";
import type { EventRecorder, Pod, ResourceList } from "@kubelet-ts/kube-model";

export type DriverName = "cgroupfs" | "systemd";

/** A `compressible` one holds its cgroup to the reserved CPU alone. */
export type Enforcement = "pods" | `${"kube" | "system"}-reserved${"" | "-compressible"}` | "none";

/** Settings are named as in the kubelet's configuration, because errors quote these names. */
export interface CgroupsOptions {
  /** The machine's `cpu`, `memory` and `hugepages-*`, as in a Node's status. */
  capacity: () => ResourceList;
  /** `cgroupfs` by default. */
  cgroupDriver?: DriverName;
  /** If it names its own driver, that one is used instead. Nothing is made until it has answered. */
  runtime?: Pick<CriClient["runtime"], "runtimeConfig">;
  /** The cgroup that holds `kubepods`. It must exist. */
  cgroupRoot?: string;
  /** When false no cgroup is made, and containers go right under `cgroupRoot`. */
  cgroupsPerQos?: boolean;

  cpuCfsQuota?: boolean;
  cpuCfsQuotaPeriodMs?: number;
  /** Such a pod gets no CPU quota, which could only throttle it on CPUs that are its own. */
  hasExclusiveCpus?: (pod: Pod) => boolean;
  /** Zero or less means no limit. */
  podPidsLimit?: number;
  /** Under v2, keeps requested and reserved memory from being reclaimed. */
  memoryQos?: boolean;
  /** How much of a QoS class's memory requests the classes below it are denied. */
  qosReservedPercent?: number;

  kubeReserved?: ResourceList;
  systemReserved?: ResourceList;
  /** Which cgroups are held to their share: that of the pods by default. */
  enforceNodeAllocatable?: readonly Enforcement[];
  kubeReservedCgroup?: string;
  systemReservedCgroup?: string;
  /** This process moves there. */
  kubeletCgroups?: string;
  /** The processes of the root cgroup are moved there, but for the kernel's and the first. */
  systemCgroups?: string;

  failSwapOn?: boolean;
  failCgroupV1?: boolean;

  /** Told of each change to a pod's cgroup that succeeded, and of each pass over the upper levels, as an `update`. */
  onOperation?: (operation: { kind: "create" | "update" | "destroy"; durationMs: number }) => void;
  /** Events are about the Node of this name. */
  nodeName?: string;
  events?: EventRecorder;
  host?: Host;
  dbus?: DBus;
  clock?: Clock;
  logger?: Logger;
}
