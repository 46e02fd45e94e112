import type { Clock, Logger, Random } from "@kubelet-ts/base";
import type { Gzip } from "@kubelet-ts/container-logs";
import type { CriClient } from "@kubelet-ts/cri-client";
import type { Host, Network } from "@kubelet-ts/host";
import type { ApiTransport } from "@kubelet-ts/kube-client";

/** Everything through which the agent meets the outside. With fakes for all, it runs deterministically. */
export interface Ports {
  readonly clock: Clock;
  readonly random: Random;
  readonly host: Host;
  readonly network: Network;
  readonly cri: CriClient;
  /** Absent when standalone. The heartbeat has a connection of its own, which pods' traffic cannot clog. */
  readonly api?: { readonly main: ApiTransport; readonly heartbeat: ApiTransport };
  readonly gzip?: Gzip;
  readonly logger: Logger;
  readonly setVerbosity?: (level: number) => void;
  /** Of kubelet-ts itself. */
  readonly version: string;
  /** Where, besides the root folder, a Docker config is looked for. */
  readonly userDirs?: { readonly workingDir: string; readonly homeDir: string };
}
