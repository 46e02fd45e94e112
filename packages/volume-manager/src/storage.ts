import { messageOf } from "@kubelet-ts/base";
import { selectsNode, type KubeNode, type Pod, type Volume } from "@kubelet-ts/kube-model";
import { followClaim } from "./claim.ts";
import type { ClaimLookups } from "./lookups.ts";
import { isMigrated } from "./migrated-types.ts";
import {
  setUpFailed,
  termsOf,
  typeOf,
  VolumeError,
  type Attempt,
  type PersistentSpec,
  type PodVolume,
  type ReadyVolume,
  type Storage,
  type StorageKind,
} from "./volume-kind.ts";

interface StorageOptions {
  claims: ClaimLookups | undefined;
  kinds: readonly StorageKind[];
  /** The last resort, for a type that none of the kinds knows. */
  adopt: (storage: Storage, pod: Pod) => Promise<ReadyVolume | undefined>;
}

const GID_ANNOTATION = "pv.beta.kubernetes.io/gid";

/** The fields of a volume, or of a PersistentVolume's spec, that are not its source. */
const COMMON_FIELDS = [
  "name",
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

export function checkNodeAffinity(name: string, affinity: PersistentSpec["nodeAffinity"], node: KubeNode): void {
  if (affinity?.required && !selectsNode(affinity.required, node))
    throw new VolumeError(`MountVolume.NodeAffinity check failed for volume "${name}" : no matching NodeSelectorTerms`);
}

/** Every volume whose files are not the agent's own: a claim, or storage that the pod's spec describes. */
export function storageVolumes({ claims, kinds, adopt }: StorageOptions): (volume: Volume) => PodVolume {
  async function find(pod: Pod, volume: Volume, signal: AbortSignal): Promise<Storage> {
    const { name, persistentVolumeClaim, ephemeral } = volume;
    if (!persistentVolumeClaim && !ephemeral) return { name, volumeName: name, readOnly: false, source: volume };
    if (!claims) throw new Error("a claim needs an API server, and there is none");
    const storage = await followClaim(claims, pod, volume, signal);
    // A driver that stands in for an in-tree type has labels of its own for the same zones.
    if (!isMigrated(storage.source)) checkNodeAffinity(storage.name, termsOf(storage).nodeAffinity, claims.node());
    return storage;
  }

  async function mount(storage: Storage, pod: Pod, attempt: Attempt): Promise<ReadyVolume> {
    for (const kind of kinds) {
      const mounting = kind(storage, pod, attempt);
      if (mounting) return mounting;
    }
    const adopted = await adopt(storage, pod);
    if (!adopted) throw new Error(`volumes of type ${typeOf(storage.source, COMMON_FIELDS)} are not supported`);
    return adopted;
  }

  return (volume) => ({
    followsChanges: false,
    async setUp(pod, attempt) {
      const storage = await find(pod, volume, attempt.signal);
      const ready = await mount(storage, pod, attempt).catch((error: unknown) => {
        throw error instanceof VolumeError ? error : setUpFailed(storage.name, messageOf(error));
      });
      const gid = (storage.claim && storage.metadata.annotations?.[GID_ANNOTATION]) ?? "";
      return { ...ready, gid: /^\d{1,10}$/.test(gid) ? Number(gid) : undefined };
    },
  });
}
