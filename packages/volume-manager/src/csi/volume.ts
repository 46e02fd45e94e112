import { createHash } from "node:crypto";
import type { Pod } from "@kubelet-ts/kube-model";
import { termsOf, type PersistentSpec, type Storage } from "../volume-kind.ts";
import { translate } from "./migrated.ts";

export interface VolumeId {
  readonly driver: string;
  readonly handle: string;
}

type CsiSource = NonNullable<PersistentSpec["csi"]>;

/** One pod's view of a volume, however its spec is written. */
export interface CsiVolume extends VolumeId, Pick<PersistentSpec, "nodeAffinity"> {
  /** The name that the Go kubelet gives its spec, which is the PersistentVolume's if there is one. */
  readonly name: string;
  readonly source: CsiSource;
  /** An `Ephemeral` volume is made for its pod by the driver, and is neither attached nor staged. */
  readonly lifecycle: "Persistent" | "Ephemeral";
  readonly migrated: boolean;
  readonly isBlock: boolean;
  readonly readOnly: boolean;
  readonly accessModes: readonly string[];
  readonly mountOptions: readonly string[];
}

export const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

/** As in the Node's `volumesInUse` and `volumesAttached`. */
export function uniqueNameOf({ driver, handle }: VolumeId): string {
  return `kubernetes.io/csi/${driver}^${handle}`;
}

export function attachmentNameOf({ driver, handle }: VolumeId, nodeName: string): string {
  return `csi-${sha256(`${handle}${driver}${nodeName}`)}`;
}

/** A pod may name one claim twice. It is published once, and the runtime makes a reader's mount read-only. */
function isOnlyRead({ claim, readOnly }: Storage, { spec }: Pod): boolean {
  const uses = (spec.volumes ?? []).flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim ?? []);
  return readOnly && uses.every((use) => use.readOnly || use.claimName !== claim?.metadata?.name);
}

export function toCsiVolume(asWritten: Storage, pod: Pod): CsiVolume {
  const storage = { ...asWritten, readOnly: isOnlyRead(asWritten, pod) };
  const { uid, namespace } = pod.metadata;
  const { volumeMode, accessModes = ["ReadWriteOnce"], mountOptions = [], csi } = termsOf(storage);
  const usual = {
    name: storage.name,
    lifecycle: "Persistent",
    migrated: false,
    isBlock: volumeMode === "Block",
    readOnly: storage.readOnly,
    accessModes,
    mountOptions,
  } as const;
  const from = (source: CsiSource): CsiVolume => ({
    ...usual,
    source,
    driver: source.driver,
    handle: source.volumeHandle,
  });
  if (csi) return from(csi);
  if (!storage.claim && storage.source.csi) {
    const { nodePublishSecretRef: secret, readOnly = false, ...inline } = storage.source.csi;
    const volumeHandle = `csi-${sha256(`${uid}${storage.name}`)}`;
    const nodePublishSecretRef = secret && { namespace, name: secret.name };
    return { ...from({ ...inline, volumeHandle, nodePublishSecretRef }), lifecycle: "Ephemeral", readOnly };
  }
  const { source, ...differences } = translate(storage, namespace);
  return { ...from(source), ...differences, migrated: true };
}
