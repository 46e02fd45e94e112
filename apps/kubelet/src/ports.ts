import type { Clock, Logger, Random, Subscribe } from "@kubelet-ts/base";
import type { LoadedConfig } from "@kubelet-ts/config";
import type { Gzip } from "@kubelet-ts/container-logs";
import type { CriCall, CriClient } from "@kubelet-ts/cri-client";
import type { DBus, Host, Network } from "@kubelet-ts/host";
import type { Grpc } from "@kubelet-ts/plugins";
import type { ApiPorts } from "./api-ports.ts";

/** Everything through which the agent meets the outside. With fakes for all, it runs deterministically. */
export interface Ports {
  readonly clock: Clock;
  readonly random: Random;
  readonly host: Host;
  readonly network: Network;
  readonly dbus: DBus;
  readonly grpc: Grpc;
  readonly cri: CriClient;
  readonly onCriCall?: Subscribe<CriCall>;
  /** Absent when standalone. */
  readonly api?: ApiPorts;
  /** Code that is loaded when it is first needed. Without it there are no profiles and no traces. */
  readonly load?: {
    profiles(): Promise<typeof import("@kubelet-ts/diagnostics/profiles")>;
    traces(): Promise<typeof import("@kubelet-ts/diagnostics/traces")>;
  };
  /** Called when `kubelet explain` or the dashboard first asks. */
  readonly loadExplain: () => Promise<typeof import("@kubelet-ts/diagnostics/explain")>;
  readonly loadDashboard: () => Promise<typeof import("@kubelet-ts/diagnostics/dashboard")>;
  /** Called when stats are first asked for. */
  readonly loadStats: () => Promise<typeof import("@kubelet-ts/stats")>;
  /** Called at the start, if a CPU, memory or topology policy is set. */
  readonly loadPlacement: () => Promise<typeof import("@kubelet-ts/resource-managers/placement")>;
  readonly loadPodResources: () => Promise<typeof import("@kubelet-ts/resource-managers/pod-resources")>;
  /** Called when a plugin of that kind is first met. */
  readonly loadDevices: () => Promise<typeof import("@kubelet-ts/resource-managers/devices")>;
  readonly loadDra: () => Promise<typeof import("@kubelet-ts/resource-managers/dra")>;
  /** Called when a CSI driver or volume first turns up. */
  readonly loadCsi: () => Promise<typeof import("@kubelet-ts/volume-manager/csi")>;
  readonly loadShutdown: () => Promise<typeof import("@kubelet-ts/eviction/shutdown")>;
  /** Called once the agent has been put together and starts its work. */
  readonly onReady?: () => void;
  /** Resolves when a reload is asked for, with what the flags and files then say. */
  readonly nextConfig?: (signal: AbortSignal) => Promise<LoadedConfig>;
  readonly gzip?: Gzip;
  readonly logger: Logger;
  readonly setVerbosity?: (level: number) => void;
  /** Of kubelet-ts itself. */
  readonly version: string;
  /** Where, besides the root folder, a Docker config is looked for. */
  readonly userDirs?: { readonly workingDir: string; readonly homeDir: string };
}
