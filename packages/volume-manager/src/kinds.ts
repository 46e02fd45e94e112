import type { Clock, Random } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";
import type { EventRecorder, Layout, ResourceList, Volume } from "@kubelet-ts/kube-model";
import { createAtomicWriter } from "./atomic-writer.ts";
import { claimKind } from "./claim.ts";
import { emptyDirKind } from "./empty-dir.ts";
import { hostPathKind, persistentHostPathKind } from "./host-path.ts";
import { localKind } from "./local.ts";
import type { ClaimLookups, ObjectLookups } from "./lookups.ts";
import { projectedKind } from "./projected.ts";
import { createScratch } from "./scratch.ts";
import { typeOf, type PodVolume } from "./volume-kind.ts";

interface KindsOptions {
  objects: ObjectLookups | undefined;
  claims: ClaimLookups | undefined;
  allocatable: () => ResourceList;
  layout: Layout;
  events: EventRecorder;
  host: Host;
  clock: Clock;
  random: Random;
}

function unsupported(volume: Volume): PodVolume {
  return {
    followsChanges: false,
    setUp: () => Promise.reject(new Error(`volumes of type ${typeOf(volume)} are not supported`)),
  };
}

/** Every kind of volume that the agent knows, behind one function. */
export function createKinds(options: KindsOptions): (volume: Volume) => PodVolume {
  const { objects, claims, allocatable, layout, events, host, clock, random } = options;
  const makeScratch = createScratch(host, layout, allocatable);
  const writer = createAtomicWriter(host.files, clock, random);
  const kinds = [
    projectedKind({ objects, allocatable, clock, makeScratch, writer }),
    emptyDirKind(makeScratch),
    hostPathKind(host.files),
    claimKind(claims, [localKind(host, layout, events), persistentHostPathKind(host.files)]),
  ];
  return (volume) => kinds.map((kind) => kind(volume)).find((each) => each !== undefined) ?? unsupported(volume);
}
