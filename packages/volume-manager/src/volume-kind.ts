import { KubeletError } from "@kubelet-ts/base";
import type {
  MountSource,
  ObjectMeta,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  Volume,
} from "@kubelet-ts/kube-model";

/** The Go kubelet's names for the folders under a pod's `volumes`. */
export const PLUGINS = {
  emptyDir: "kubernetes.io~empty-dir",
  configMap: "kubernetes.io~configmap",
  secret: "kubernetes.io~secret",
  downwardApi: "kubernetes.io~downward-api",
  projected: "kubernetes.io~projected",
  local: "kubernetes.io~local-volume",
  nfs: "kubernetes.io~nfs",
  csi: "kubernetes.io~csi",
} as const;

/** A driver's own figures for a volume. */
export interface VolumeFigures {
  readonly availableBytes?: number;
  readonly capacityBytes?: number;
  readonly usedBytes?: number;
  readonly inodesFree?: number;
  readonly inodes?: number;
  readonly inodesUsed?: number;
}

/** Gives undefined for a volume that cannot be measured. */
export type Measure = (signal: AbortSignal) => Promise<VolumeFigures | undefined>;

export interface ReadyVolume {
  /** Its name on disk, which for a claim is the PersistentVolume's. */
  readonly name: string;
  readonly source: MountSource;
  /** The source is a raw block device. */
  readonly isDevice?: boolean;
  /** The CSI driver behind it, and whether the volume is written as an in-tree one. */
  readonly csi?: { readonly driver: string; readonly migrated: boolean };
  /** Stands in for a look at its filesystem. */
  readonly measure?: Measure;
  /** A group that the pod must be in to use it. */
  readonly gid?: number;
  /** Why its content is out of date. It can be used meanwhile. */
  readonly problem?: VolumeError;
  /** When to set it up again, on the wall clock. */
  readonly refreshAtMs?: number;
}

export interface Attempt {
  /** Aborts when the pod's tear-down begins, or the agent stops. */
  readonly signal: AbortSignal;
  /** Names what the set-up waits for from now on. A wait that outlasts the patience is reported, and goes on. */
  waitingFor(what: string, patienceMs?: number): void;
}

/** One volume of one pod. Its calls never overlap. */
export interface PodVolume {
  /** Whether its content comes from the pod or from API objects, so that a change to those calls for `setUp` again. */
  readonly followsChanges: boolean;
  /** Idempotent, and takes over what an earlier agent left. */
  setUp(pod: Pod, attempt: Attempt): Promise<ReadyVolume>;
}

/** Gives undefined for a volume of another kind. */
export type VolumeKind = (volume: Volume) => PodVolume | undefined;

export type PersistentSpec = NonNullable<PersistentVolume["spec"]>;

/** Storage outside the pod's folder, as a claim leads to it or as the pod's spec describes it. */
export type Storage = { readonly name: string; readonly volumeName: string; readonly readOnly: boolean } & (
  | { readonly claim: PersistentVolumeClaim; readonly source: PersistentSpec; readonly metadata: ObjectMeta }
  | { readonly claim?: undefined; readonly source: Volume }
);

/** Gives undefined for storage of another kind. */
export type StorageKind = (storage: Storage, pod: Pod, attempt: Attempt) => Promise<ReadyVolume> | undefined;

/** What only a PersistentVolume can say, which is nothing for storage in a pod's spec. */
export function termsOf(storage: Storage): PersistentSpec {
  return storage.claim ? storage.source : {};
}

/** For a volume that the agent mounts itself. The annotation is older than the field, and wins. CSI does not read it. */
export function mountOptionsOf(storage: Storage): readonly string[] {
  const annotated = storage.claim && storage.metadata.annotations?.["volume.beta.kubernetes.io/mount-options"];
  return annotated?.split(",").filter(Boolean) ?? termsOf(storage).mountOptions ?? [];
}

/** Throws if another pod has a volume that is for one pod at a time. */
export function checkSharing(storage: Storage, isUsedByAnother: boolean): void {
  if (isUsedByAnother && termsOf(storage).accessModes?.includes("ReadWriteOncePod"))
    throw new Error("volume uses the ReadWriteOncePod access mode and is already in use by another pod");
}

/** Its message is the text of the `FailedMount` event. */
export class VolumeError extends KubeletError<"FAILED_MOUNT"> {
  constructor(message: string, options?: ErrorOptions) {
    super("FAILED_MOUNT", message, options);
  }
}

export function setUpFailed(volumeName: string, why: string): VolumeError {
  return new VolumeError(`MountVolume.SetUp failed for volume "${volumeName}" : ${why}`);
}

/** The name of the field that holds the source of a volume or a projection, such as `nfs`. */
export function typeOf(source: object, otherFields: readonly string[] = ["name"]): string {
  return Object.entries(source).find(([field, value]) => value && !otherFields.includes(field))?.[0] ?? "unknown";
}
