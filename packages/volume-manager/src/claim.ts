import { messageOf } from "@kubelet-ts/base";
import { allContainers, type PersistentVolumeClaim, type Pod, type Volume } from "@kubelet-ts/kube-model";
import type { ClaimLookups } from "./lookups.ts";
import { VolumeError, type PersistentSpec, type Storage } from "./volume-kind.ts";

const PROTECTION_FINALIZER = "kubernetes.io/pvc-protection";

function boundVolumeName({ metadata = {}, spec, status }: PersistentVolumeClaim, owner: Pod | undefined): string {
  if (metadata.deletionTimestamp && !metadata.finalizers?.includes(PROTECTION_FINALIZER))
    throw new Error("PVC is being deleted");
  if (owner && !metadata.ownerReferences?.some(({ controller, uid }) => controller && uid === owner.metadata.uid)) {
    throw new Error("PVC was not created for this pod (pod is not owner)");
  }
  if (status?.phase !== "Bound" || !spec?.volumeName) throw new Error("PVC is not bound");
  return spec.volumeName;
}

function checkMode(pod: Pod, volumeName: string, { volumeMode = "Filesystem" }: PersistentSpec): void {
  const wrongList = volumeMode === "Block" ? "volumeMounts" : "volumeDevices";
  if (allContainers(pod).some((container) => container[wrongList]?.some(({ name }) => name === volumeName)))
    throw new Error(`volume ${volumeName} has volumeMode ${volumeMode}, but is specified in ${wrongList}`);
}

/** Follows a claim, or the claim that a controller makes for a generic ephemeral volume. */
export async function followClaim(
  lookups: ClaimLookups,
  pod: Pod,
  volume: Volume,
  signal: AbortSignal,
): Promise<Storage> {
  const { namespace } = pod.metadata;
  const claimName = volume.persistentVolumeClaim?.claimName ?? `${pod.metadata.name}-${volume.name}`;
  try {
    const claim = await lookups.claim(namespace, claimName, signal);
    if (!claim) throw new Error(`failed to fetch PVC from API server: persistentvolumeclaims "${claimName}" not found`);
    const name = boundVolumeName(claim, volume.ephemeral && pod);
    const { metadata = {}, spec } = (await lookups.volume(name, signal)) ?? {};
    if (!spec) throw new Error(`failed to fetch PV from API server: persistentvolumes "${name}" not found`);
    if (!spec.claimRef || spec.claimRef.uid !== claim.metadata?.uid)
      throw new Error(`PV ${name} is not bound to this PVC`);
    checkMode(pod, volume.name, spec);
    const readOnly = volume.persistentVolumeClaim?.readOnly ?? false;
    return { name, volumeName: volume.name, readOnly, claim, source: spec, metadata };
  } catch (cause) {
    throw new VolumeError(
      `Unable to attach or mount volumes: unmounted volumes=[${volume.name}], unattached volumes=[], ` +
        `failed to process volumes=[${volume.name}]: error processing PVC ${namespace}/${claimName}: ${messageOf(cause)}`,
      { cause },
    );
  }
}
