import type { Pod, PodUid } from "@kubelet-ts/kube-model";
import { without, type Allotment, type Device } from "./allotment.ts";
import { reusableAmong, type Supply } from "./choose.ts";

/** Who has which devices. */
export interface Ledger {
  readonly pods: ReadonlyMap<PodUid, readonly Allotment[]>;
  of(uid: PodUid): readonly Allotment[];
  find(uid: PodUid, container: string, resource: string): Allotment | undefined;
  /** Replaces what that container had of that resource. */
  put(uid: PodUid, allotment: Allotment): void;
  /** False if the pod had nothing. */
  remove(uid: PodUid, only?: Allotment): boolean;
  /** What the pod's inherited allotments hold is free for the pod itself, since they are about to be replaced. */
  supply(pod: Pod, resource: string, healthy: readonly Device[]): Supply;
}

export function createLedger(initial: Iterable<readonly [PodUid, readonly Allotment[]]>): Ledger {
  const pods = new Map(initial);
  const of: Ledger["of"] = (uid) => pods.get(uid) ?? [];
  const find: Ledger["find"] = (uid, container, resource) =>
    of(uid).find((each) => each.container === container && each.resource === resource);

  return {
    pods,
    of,
    find,
    put(uid, allotment) {
      const replaced = find(uid, allotment.container, allotment.resource);
      pods.set(uid, [...of(uid).filter((each) => each !== replaced), allotment]);
    },
    remove(uid, only) {
      const kept = of(uid).filter((each) => only && each !== only);
      if (kept.length === 0) return pods.delete(uid);
      pods.set(uid, kept);
      return true;
    },
    supply(pod, resource, healthy) {
      const { uid } = pod.metadata;
      const standing = (holder: PodUid): Allotment[] =>
        of(holder).filter((each) => each.resource === resource && !(holder === uid && each.inherited));
      const taken = [...pods.keys()].flatMap(standing).flatMap(({ devices }) => devices);
      return { reusable: reusableAmong(pod, standing(uid)), free: without(healthy, taken) };
    },
  };
}
