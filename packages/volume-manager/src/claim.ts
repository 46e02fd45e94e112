import { abortable, messageOf } from "@kubelet-ts/base";
import {
  selectsNode,
  type PersistentVolume,
  type PersistentVolumeClaim,
  type Pod,
  type Volume,
} from "@kubelet-ts/kube-model";
import type { ClaimLookups } from "./lookups.ts";
import {
  setUpFailed,
  typeOf,
  VolumeError,
  type PersistentKind,
  type ReadyVolume,
  type VolumeKind,
} from "./volume-kind.ts";

interface Bound {
  readonly name: string;
  readonly spec: NonNullable<PersistentVolume["spec"]>;
  readonly gid?: number;
}

const PROTECTION_FINALIZER = "kubernetes.io/pvc-protection";
const GID_ANNOTATION = "pv.beta.kubernetes.io/gid";

/** The fields of a PersistentVolume's spec that are not its source. */
const COMMON_FIELDS = [
  "accessModes",
  "capacity",
  "claimRef",
  "mountOptions",
  "nodeAffinity",
  "persistentVolumeReclaimPolicy",
  "storageClassName",
  "volumeAttributesClassName",
  "volumeMode",
];

function boundVolumeName({ metadata = {}, spec, status }: PersistentVolumeClaim, owner: Pod | undefined): string {
  if (metadata.deletionTimestamp && !metadata.finalizers?.includes(PROTECTION_FINALIZER))
    throw new Error("PVC is being deleted");
  if (owner && !metadata.ownerReferences?.some(({ controller, uid }) => controller && uid === owner.metadata.uid)) {
    throw new Error("PVC was not created for this pod (pod is not owner)");
  }
  if (status?.phase !== "Bound" || !spec?.volumeName) throw new Error("PVC is not bound");
  return spec.volumeName;
}

async function follow(lookups: ClaimLookups, pod: Pod, volume: Volume, signal: AbortSignal): Promise<Bound> {
  const { namespace } = pod.metadata;
  const claimName = volume.persistentVolumeClaim?.claimName ?? `${pod.metadata.name}-${volume.name}`;
  try {
    const claim = await lookups.claim(namespace, claimName, signal);
    if (!claim) throw new Error(`failed to fetch PVC from API server: persistentvolumeclaims "${claimName}" not found`);
    const name = boundVolumeName(claim, volume.ephemeral && pod);
    const { metadata, spec } = (await lookups.volume(name, signal)) ?? {};
    if (!spec) throw new Error(`failed to fetch PV from API server: persistentvolumes "${name}" not found`);
    if (!spec.claimRef || spec.claimRef.uid !== claim.metadata?.uid)
      throw new Error(`PV ${name} is not bound to this PVC`);
    const gid = metadata?.annotations?.[GID_ANNOTATION] ?? "";
    return { name, spec, gid: /^\d{1,10}$/.test(gid) ? Number(gid) : undefined };
  } catch (cause) {
    throw new VolumeError(
      `Unable to attach or mount volumes: unmounted volumes=[${volume.name}], unattached volumes=[], ` +
        `failed to process volumes=[${volume.name}]: error processing PVC ${namespace}/${claimName}: ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** A claim, or the claim that a controller makes for a generic ephemeral volume. */
export function claimKind(lookups: ClaimLookups | undefined, kinds: readonly PersistentKind[]): VolumeKind {
  const inProgress = new Map<string, Promise<unknown>>();

  async function alone<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    for (let other; (other = inProgress.get(name));) await abortable(Promise.allSettled([other]), signal);
    const own = work().finally(() => inProgress.delete(name));
    inProgress.set(name, own);
    return own;
  }

  async function setUp(pod: Pod, volume: Volume, signal: AbortSignal): Promise<ReadyVolume> {
    if (!lookups) throw new Error("a claim needs an API server, and there is none");
    const { name, spec, gid } = await follow(lookups, pod, volume, signal);
    if (spec.nodeAffinity?.required && !selectsNode(spec.nodeAffinity.required, lookups.node())) {
      throw new VolumeError(
        `MountVolume.NodeAffinity check failed for volume "${name}" : no matching NodeSelectorTerms`,
      );
    }
    if (spec.volumeMode === "Block") throw setUpFailed(name, "volumeMode Block is not supported");
    const mount = kinds.map((kind) => kind(spec)).find((each) => each !== undefined);
    if (!mount) throw setUpFailed(name, `volumes of type ${typeOf(spec, COMMON_FIELDS)} are not supported`);
    try {
      const readOnly = volume.persistentVolumeClaim?.readOnly ?? false;
      return { name, gid, source: await alone(name, signal, () => mount(pod, name, readOnly, signal)) };
    } catch (error) {
      throw setUpFailed(name, messageOf(error));
    }
  }

  return (volume) =>
    (volume.persistentVolumeClaim ?? volume.ephemeral) && {
      followsChanges: false,
      setUp: (pod, signal) => setUp(pod, volume, signal),
    };
}
