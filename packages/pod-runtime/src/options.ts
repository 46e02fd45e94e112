import type { Clock, Logger, Random, Watched } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import type { PodSandboxConfig } from "@kubelet-ts/cri-client/api";
import type { Host } from "@kubelet-ts/host";
import type {
  ConfigMap,
  Container,
  ContainerGrant,
  EventRecorder,
  HttpGetAction,
  KubeService,
  Layout,
  Lookup,
  MountSource,
  NodeStatus,
  Pod,
  PodUid,
  ResourceList,
  Secret,
  VolumeMount,
  Wait,
} from "@kubelet-ts/kube-model";
import type { Action } from "./plan/plan.ts";

export interface PodRuntimeSettings {
  clusterDns: readonly string[];
  clusterDomain: string;
  /** The node's resolver file. Empty means that pods inherit nothing from the node. */
  resolvConfPath: string;
  cpuCfsQuota: boolean;
  cpuCfsQuotaPeriodMs: number;
  seccompDefault: boolean;
  /** The size of a pod's user namespace. */
  idsPerPod: number;
  /** On cgroup v2, an OOM kill takes one process and not its whole container. */
  singleProcessOomKill: boolean;
  /** On cgroup v2, the swap that Burstable containers share in proportion to their memory requests. */
  swapBytes: bigint;
  /**
   * On cgroup v2, protects a container's memory request, and throttles it that share of the way from there to its
   * limit, or else to `nodeBytes`.
   */
  memoryQos?: { throttlingFactor: number; nodeBytes: bigint; pageSize: number };
  firstCrashBackOffMs: number;
  maxCrashBackOffMs: number;
  /** Dead instances kept for each container, besides its newest. */
  deadInstancesKept: number;
  /** An instance that was created more recently is kept anyway. */
  minDeadAgeMs: number;
  /** How many calls that make a sandbox or container go to the runtime at once. */
  concurrentStarts: number;
}

export const DEFAULT_SETTINGS: PodRuntimeSettings = {
  clusterDns: [],
  clusterDomain: "",
  resolvConfPath: "/etc/resolv.conf",
  cpuCfsQuota: true,
  cpuCfsQuotaPeriodMs: 100,
  seccompDefault: false,
  idsPerPod: 65_536,
  singleProcessOomKill: false,
  swapBytes: 0n,
  firstCrashBackOffMs: 10_000,
  maxCrashBackOffMs: 300_000,
  deadInstancesKept: 1,
  minDeadAgeMs: 0,
  concurrentStarts: 4,
};

export interface NodeFacts {
  name: string;
  ips(): readonly string[];
  capacity(): ResourceList;
  allocatable(): ResourceList;
  /** The runtime's handlers and what each can do. The default one's name is empty. */
  handlers(): NonNullable<NodeStatus["runtimeHandlers"]>;
}

export interface ReadyImage {
  readonly kind: "ready";
  readonly imageRef: string;
  readonly uid?: bigint;
  readonly username: string;
}

export interface ImageSource {
  ensure(
    pod: Pod,
    container: Container,
    options: { sandboxConfig?: PodSandboxConfig },
    signal: AbortSignal,
  ): Promise<ReadyImage | { readonly kind: "failed"; readonly wait: Wait }>;
}

export interface VolumeSource {
  mountSource(
    pod: Pod,
    container: Container,
    mount: VolumeMount,
    subPath: string,
    signal: AbortSignal,
  ): Promise<MountSource>;
  /** Undefined unless the volume is a raw block device. */
  deviceOf(uid: PodUid, volumeName: string): MountSource | undefined;
  /** The groups that a pod's processes must be in to use its volumes. */
  groupsOf(uid: PodUid): readonly number[];
}

/** The CPUs, memory and devices that containers were allocated. */
export interface HardwareSource {
  /** Called before each instance of a container is created. */
  grant(pod: Pod, container: Container, signal: AbortSignal): Promise<ContainerGrant>;
  /** Such a container gets no CPU quota. */
  hasExclusiveCpus(pod: Pod, containerName: string): boolean;
}

/** What pods refer to in the API. A node without an API server has none. */
export interface ApiObjects {
  configMap(namespace: string, name: string, signal: AbortSignal): Promise<Lookup<ConfigMap>>;
  secret(namespace: string, name: string, signal: AbortSignal): Promise<Lookup<Secret>>;
  services: { list(): readonly KubeService[]; readonly synced: Pick<Watched<boolean>, "get"> };
  runtimeHandler(className: string, signal: AbortSignal): Promise<Lookup<string>>;
}

/** Code of the embedding program that runs around every container. It may run again after a crash. */
export interface ContainerHook {
  name: string;
  run(target: { pod: Pod; containerName: string; containerId: string }, signal: AbortSignal): Promise<void>;
  /** For each try. */
  timeoutMs: number;
  /** Without it, the hook is tried once. */
  retry?: { attempts: number; delayMs: number };
}

export interface PodRuntimeOptions {
  runtime: CriClient["runtime"];
  images: ImageSource;
  volumes: VolumeSource;
  node: NodeFacts;
  hardware?: HardwareSource;
  objects?: ApiObjects;
  /** The pod's cgroup. Empty leaves the choice to the runtime. */
  cgroupParentOf: (pod: Pod) => string;
  /** Sends the request of an HTTP lifecycle hook, and throws if it got no reply. */
  httpGet: (
    action: HttpGetAction,
    container: Container,
    podIp: string,
    signal: AbortSignal,
  ) => Promise<{ address: string; fellBackToHttp: boolean }>;
  /** The end of a container's log, for `FallbackToLogsOnError`. */
  tailLog: (logPath: string, signal: AbortSignal) => Promise<string>;
  /** A failed `preStart` hook keeps the container from starting. A failed `postStop` hook is only reported. */
  hooks?: { preStart?: readonly ContainerHook[]; postStop?: readonly ContainerHook[] };
  /** Told when an action begins. What it returns is called at the end, with what the pod waits for if it failed. */
  onAction?: (action: { pod: Pod; kind: Action["kind"]; containerName?: string }) => (setback?: Wait) => void;
  settings?: Partial<PodRuntimeSettings>;
  layout?: Layout;
  events?: EventRecorder;
  host?: Host;
  clock?: Clock;
  random?: Random;
  logger?: Logger;
}
