import { KubeletError } from "@kubelet-ts/base";
import type { MountSource, PersistentVolume, Pod, Volume } from "@kubelet-ts/kube-model";

/** The Go kubelet's names for the folders under a pod's `volumes`. */
export const PLUGINS = {
  emptyDir: "kubernetes.io~empty-dir",
  configMap: "kubernetes.io~configmap",
  secret: "kubernetes.io~secret",
  downwardApi: "kubernetes.io~downward-api",
  projected: "kubernetes.io~projected",
  local: "kubernetes.io~local-volume",
} as const;

export interface ReadyVolume {
  /** Its name on disk, which for a claim is the PersistentVolume's. */
  readonly name: string;
  readonly source: MountSource;
  /** A group that the pod must be in to use it. */
  readonly gid?: number;
  /** Why its content is out of date. It can be used meanwhile. */
  readonly problem?: VolumeError;
  /** When to set it up again, on the wall clock. */
  readonly refreshAtMs?: number;
}

/** One volume of one pod. Its calls never overlap. */
export interface PodVolume {
  /** Whether its content comes from the pod or from API objects, so that a change to those calls for `setUp` again. */
  readonly followsChanges: boolean;
  /** Idempotent, and takes over what an earlier agent left. */
  setUp(pod: Pod, signal: AbortSignal): Promise<ReadyVolume>;
}

/** Gives undefined for a volume of another kind. */
export type VolumeKind = (volume: Volume) => PodVolume | undefined;

/** A kind of volume that a claim can lead to. Set-ups of one volume never overlap, even for different pods. */
export type PersistentKind = (
  spec: NonNullable<PersistentVolume["spec"]>,
) => ((pod: Pod, name: string, readOnly: boolean, signal: AbortSignal) => Promise<MountSource>) | undefined;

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
