import type { Clock, Random } from "@kubelet-ts/base";
import type { EventRecorder, ResourceList, Volume } from "@kubelet-ts/kube-model";
import type { Adoption } from "./adoption.ts";
import { createAtomicWriter } from "./atomic-writer.ts";
import type { Disk } from "./disk.ts";
import { emptyDirKind } from "./empty-dir.ts";
import { hostPathKind } from "./host-path.ts";
import { localKind } from "./local.ts";
import type { ClaimLookups, ObjectLookups } from "./lookups.ts";
import { nfsKind } from "./nfs.ts";
import { projectedKind } from "./projected.ts";
import { createScratch } from "./scratch.ts";
import { storageVolumes } from "./storage.ts";
import type { PodVolume, StorageKind } from "./volume-kind.ts";

interface KindsOptions {
  objects: ObjectLookups | undefined;
  claims: ClaimLookups | undefined;
  allocatable: () => ResourceList;
  csiKind: StorageKind;
  adopt: Adoption["adopt"];
  disk: Disk;
  events: EventRecorder;
  clock: Clock;
  random: Random;
}

/** Every kind of volume that the agent knows, behind one function. */
export function createKinds(options: KindsOptions): (volume: Volume) => PodVolume {
  const { objects, claims, allocatable, csiKind, adopt, disk, events, clock, random } = options;
  const makeScratch = createScratch(disk, allocatable);
  const writer = createAtomicWriter(disk.files, clock, random);
  const projected = projectedKind({ objects, allocatable, clock, makeScratch, writer });
  const emptyDir = emptyDirKind(makeScratch);
  const kinds = [hostPathKind(disk.foreign), localKind(disk, events), nfsKind(disk), csiKind];
  const storage = storageVolumes({ claims, kinds, adopt });
  return (volume) => projected(volume) ?? emptyDir(volume) ?? storage(volume);
}
