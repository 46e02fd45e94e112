import type { Clock, Logger } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";
import type { EventRecorder, Pod, PodUid, Verdict } from "@kubelet-ts/kube-model";
import type { EvictionPolicy } from "./assess.ts";
import type { UsageSource } from "./usage.ts";

export interface EvictablePods {
  /** The pods that are running or in the grace period of their deletion, and have not been evicted yet. */
  evictable(): readonly Pod[];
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
  /** The cgroup of all pods, such as `/kubepods`, for the kernel to watch. */
  podsCgroup?: () => string | undefined;
  /** Frees disk space at no pod's cost, before one is evicted for it. `images` says if they are on a disk that is short. */
  reclaimDisk?: (disk: { images: boolean }, signal: AbortSignal) => Promise<unknown>;
  /** Told of each eviction, with its signal or limit, such as `memory.available` or `emptydirfs.limit`. */
  onEviction?: (eviction: { pod: Pod; cause: string }) => void;
  events?: EventRecorder;
  host?: Pick<Host, "files" | "kernel">;
  clock?: Clock;
  logger?: Logger;
}

export type Context = Required<EvictionOptions>;
