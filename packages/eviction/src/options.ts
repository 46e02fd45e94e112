import type { Clock, Logger } from "@kubelet-ts/base";
import type { EventRecorder, Pod, PodUid, Verdict } from "@kubelet-ts/kube-model";
import type { EvictionPolicy } from "./assess.ts";
import type { UsageSource } from "./usage.ts";

export interface EvictablePods {
  /** The pods that are running, and not yet being stopped. */
  active(): readonly Pod[];
  evict(uid: PodUid, verdict: Verdict): Promise<void>;
  /** Resolves once the pod has given back its memory and its disk. */
  released(uid: PodUid, signal: AbortSignal): Promise<void>;
}

export interface EvictionOptions {
  nodeName: string;
  /** Read at each look, so that a reload needs no restart. */
  policy: () => EvictionPolicy;
  pods: EvictablePods;
  stats: UsageSource;
  /** Frees disk space at no pod's cost, as by removing unused images. It is tried before a pod is evicted for disk. */
  reclaimDisk?: (signal: AbortSignal) => Promise<unknown>;
  /** Told of each eviction, with its signal or limit, such as `memory.available` or `emptydirfs.limit`. */
  onEviction?: (eviction: { pod: Pod; cause: string }) => void;
  events?: EventRecorder;
  clock?: Clock;
  logger?: Logger;
}

export type Context = Required<EvictionOptions>;
