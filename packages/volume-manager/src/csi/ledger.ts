import type { Cancel } from "@kubelet-ts/base";
import type { PodUid } from "@kubelet-ts/kube-model";
import type { VolumesInUse } from "../in-use.ts";
import type { Publication, Stage } from "./records.ts";
import { uniqueNameOf, type VolumeId } from "./volume.ts";

/** A record on disk. Until this agent has had the driver's word for it, the call may or may not have taken effect. */
export interface Entry<T> {
  readonly record: T;
  isConfirmed: boolean;
}

/** What the node has of one volume. */
export interface NodeVolume extends VolumeId {
  /** The pods that have it or wait for it. */
  readonly wantedBy: Set<PodUid>;
  /** By path. Only a block volume with several PersistentVolumes has more than one. */
  readonly stages: Map<string, Entry<Stage>>;
  /** By target. */
  readonly publications: Map<string, Entry<Publication>>;
  /** The targets whose set-up this agent has seen through to its end, each with whether the runtime is to relabel it. */
  readonly finished: Map<string, { readonly selinuxRelabel: boolean }>;
  /** The size that it is known to have been expanded to. */
  sizeBytes?: bigint;
  /** The driver has refused to expand it while it is in use. */
  refusesToGrow?: boolean;
}

/** The CSI volumes of the node. Each stays in the Node's `volumesInUse` until nothing of it is left. */
export interface Ledger {
  /** Adds it if it is new. */
  open(id: VolumeId): NodeVolume;
  /** It is an attached one, so the Node must list it. */
  reportInUse(volume: NodeVolume): void;
  closeIfUnused(volume: NodeVolume): void;
  list(): NodeVolume[];
}

export function createLedger(inUse: VolumesInUse): Ledger {
  const volumes = new Map<string, { volume: NodeVolume; stopKeeping: Cancel; stopReporting?: Cancel }>();
  return {
    open({ driver, handle }) {
      const name = uniqueNameOf({ driver, handle });
      const known = volumes.get(name) ?? {
        volume: {
          driver,
          handle,
          wantedBy: new Set(),
          stages: new Map(),
          publications: new Map(),
          finished: new Map(),
        },
        stopKeeping: inUse.keep((listed) => listed === name),
      };
      volumes.set(name, known);
      return known.volume;
    },
    reportInUse(volume) {
      const known = volumes.get(uniqueNameOf(volume));
      if (known) known.stopReporting ??= inUse.add(uniqueNameOf(volume));
    },
    closeIfUnused(volume) {
      const known = volumes.get(uniqueNameOf(volume));
      if (known?.volume !== volume || volume.wantedBy.size + volume.stages.size + volume.publications.size > 0) return;
      volumes.delete(uniqueNameOf(volume));
      known.stopKeeping();
      known.stopReporting?.();
    },
    list: () => [...volumes.values()].map(({ volume }) => volume),
  };
}
