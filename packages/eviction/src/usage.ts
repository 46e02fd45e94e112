import type { Pod } from "@kubelet-ts/kube-model";

// Any figure may be missing, and a missing figure never causes an eviction.

export interface MemoryUsage {
  readonly capacityBytes: number;
  readonly availableBytes: number;
}

export interface NodeMemoryUsage {
  readonly atMs: number;
  readonly node?: MemoryUsage;
  /** Of the cgroup of all pods, against its limit. */
  readonly pods?: MemoryUsage;
}

export interface StorageUsage {
  readonly atMs: number;
  readonly capacityBytes?: number;
  readonly availableBytes?: number;
  readonly usedBytes?: number;
  readonly inodes?: number;
  readonly inodesFree?: number;
  readonly inodesUsed?: number;
}

export interface NodeFilesystem extends StorageUsage {
  /** The device number. Without it, filesystems of equal size are taken for one. */
  readonly device?: number;
}

export interface NodeUsage {
  readonly nodeFs?: NodeFilesystem;
  readonly imageFs?: NodeFilesystem;
  readonly containerFs?: NodeFilesystem;
  readonly pids?: { readonly capacity: number; readonly used: number };
}

export interface PodUsage {
  readonly pod: Pod;
  readonly workingSetBytes?: number;
  readonly processes?: number;
  readonly storage?: {
    readonly containers: ReadonlyMap<string, { readonly rootfs?: StorageUsage; readonly logs?: StorageUsage }>;
    readonly volumes: readonly (StorageUsage & { readonly name: string })[];
    /** Writable layers, logs and the volumes on the node's disk. */
    readonly ephemeral?: StorageUsage;
  };
}

export interface UsageSource {
  /** Cheap enough to be called several times a second. */
  sampleMemory(signal: AbortSignal): Promise<NodeMemoryUsage>;
  sampleNode(signal: AbortSignal): Promise<NodeUsage>;
  /** Storage is measured only if `maxStorageAgeMs` is given. With zero, the answer waits for even the largest pod's. */
  samplePods(options: { maxStorageAgeMs?: number }, signal: AbortSignal): Promise<readonly PodUsage[]>;
}
