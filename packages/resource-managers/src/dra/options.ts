import type { Clock, Logger } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";
import type { KubeClient } from "@kubelet-ts/kube-client";
import type { EventRecorder, Layout, PodUid } from "@kubelet-ts/kube-model";
import type { Grpc, GrpcCode } from "@kubelet-ts/plugins";
import type { openClaimManager } from "./manager.ts";
import type { SliceWiper } from "./slices.ts";

/** On each container of a pod that has claims: the pod's part of the checkpoint. */
export const CLAIMS_ANNOTATION = "io.kubelet-ts.claims";

export interface DynamicResourcesOptions {
  nodeName: string;
  /** Without one no pod can have a claim, and no ResourceSlice is removed. */
  client?: KubeClient;
  layout?: Layout;
  /** Called when a driver first registers or a pod first has a claim, or at the start if claims were in use. */
  load?: () => Promise<{ openClaimManager: typeof openClaimManager }>;
  /** Told of each attempt on a pod's claims. */
  onOperation?: (operation: { kind: "prepare" | "unprepare"; failed: boolean; durationMs: number }) => void;
  /** Told of each call to a driver. `method` is its path, such as `/….v1.DRAPlugin/NodePrepareResources`. */
  onCall?: (call: { driver: string; method: string; outcome: "OK" | GrpcCode; durationMs: number }) => void;
  events?: EventRecorder;
  grpc?: Grpc;
  host?: Host;
  clock?: Clock;
  logger?: Logger;
}

/** What the part that is always there hands to the part that is loaded. */
export interface ClaimContext extends Required<
  Omit<DynamicResourcesOptions, "nodeName" | "client" | "layout" | "load">
> {
  readonly client: KubeClient | undefined;
  readonly checkpointPath: string;
  readonly slices: Pick<SliceWiper, "spare">;
  wake(uid: PodUid): void;
}
