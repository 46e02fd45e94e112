import type { Clock, Logger, Random, Watched } from "@kubelet-ts/base";
import type { KubeClient } from "@kubelet-ts/kube-client";
import type { EventRecorder, KubeNode } from "@kubelet-ts/kube-model";
import type { Grpc } from "@kubelet-ts/plugins";
import type { Disk } from "../disk.ts";
import type { VolumesInUse } from "../in-use.ts";
import type { ObjectLookups } from "../lookups.ts";
import type { Csi } from "./csi.ts";

/** A call to a driver that has ended. */
export interface CsiCall {
  readonly driver: string;
  /** Such as `NodeStageVolume`. */
  readonly method: string;
  /** `OK`, or a gRPC code as Go spells it. */
  readonly code: string;
  /** It was for a volume that is written as an in-tree one. */
  readonly migrated: boolean;
  readonly durationMs: number;
}

export interface CsiOptions {
  /** `() => import("@kubelet-ts/volume-manager/csi")`. It is called when a driver or a volume first turns up. */
  load: () => Promise<{ createCsi(context: Context): Promise<Csi> }>;
  nodeName: string;
  client: KubeClient;
  grpc: Grpc;
  onCall?: (call: CsiCall) => void;
}

/** What the volume manager lends to the CSI code. */
export interface SharedParts {
  readonly disk: Disk;
  readonly node: Watched<KubeNode | undefined>;
  readonly inUse: VolumesInUse;
  readonly objects: ObjectLookups | undefined;
  readonly events: EventRecorder;
  readonly clock: Clock;
  readonly random: Random;
  readonly logger: Logger;
}

export type Context = Omit<CsiOptions, "load"> & SharedParts;
