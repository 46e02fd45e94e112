import type { Clock } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import type { ThresholdSettings } from "@kubelet-ts/eviction";
import type { Host, Network } from "@kubelet-ts/host";
import type { ApiTransport, ConnectionSettings } from "@kubelet-ts/kube-client";
import type { Layout, ResourceList } from "@kubelet-ts/kube-model";

/** The kubelet's settings of these names. Text that was not set is empty. */
export interface DoctorSettings extends Omit<ThresholdSettings, "enforceAllocatable"> {
  readonly configFile: string;
  readonly rootDir: string;
  readonly podLogsDir: string;
  readonly resolvConf: string;
  readonly nodeIP: string;
  readonly cloudProvider: string;
  readonly registerNode: boolean;

  readonly staticPodPath: string;
  readonly staticPodURL: string;
  readonly staticPodURLHeader: Readonly<Record<string, readonly string[]>>;
  readonly enableStaticPodEndpoint: boolean;

  readonly containerRuntimeEndpoint: string;
  readonly imageServiceEndpoint: string;
  readonly imageCredentialProviderConfig: string;
  readonly imageCredentialProviderBinDir: string;

  readonly cgroupDriver: "cgroupfs" | "systemd";
  readonly failCgroupV1: boolean;
  readonly failSwapOn: boolean;
  readonly protectKernelDefaults: boolean;
  readonly podPidsLimit: number;
  readonly kubeReserved: ResourceList;
  readonly systemReserved: ResourceList;
  readonly allocatableIgnoresEviction: boolean;
  readonly localStorageCapacityIsolation: boolean;
  readonly reservedSystemCPUs: string;
  readonly cpuManagerPolicy: string;
  readonly memoryManagerPolicy: string;

  readonly enableServer: boolean;
  readonly address: string;
  readonly port: number;
  readonly readOnlyPort: number;
  readonly healthzBindAddress: string;
  readonly healthzPort: number;
  readonly dashboardPort?: number;

  readonly kubeconfig: string;
  readonly bootstrapKubeconfig: string;
  readonly rotateCertificates: boolean;
  readonly certDir: string;
  readonly tlsCertFile: string;
  readonly tlsPrivateKeyFile: string;
  readonly serverTLSBootstrap: boolean;
  readonly authentication: { readonly x509: { readonly clientCAFile: string } };
}

export interface DoctorOptions {
  /** What came of reading the agent's flags and files. */
  loaded:
    | { readonly kind: "run"; readonly config: DoctorSettings; readonly warnings: readonly string[] }
    | { readonly kind: "invalid"; readonly problems: readonly string[] };
  nodeName: string;
  /** Those of the given flags with which the Go kubelet would not start. */
  flagsThatGoRefuses?: readonly string[];
  connectRuntime?: (endpoints: { endpoint: string; imageEndpoint?: string }) => CriClient;
  connectApi?: (settings: ConnectionSettings) => ApiTransport & { close(): void };
  host?: Host;
  network?: Network;
  clock?: Clock;
}

/** What every check works from. */
export interface Context extends Required<Omit<DoctorOptions, "loaded" | "connectRuntime">> {
  readonly settings: DoctorSettings;
  readonly layout: Layout;
  readonly cri: CriClient;
  readonly signal: AbortSignal;
}

/** How long the runtime, the API server or a manifest's URL may take over one answer. */
export const ANSWER_TIMEOUT_MS = 10_000;
