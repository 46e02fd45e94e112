import { KubeletError, messageOf } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import type { Layout, PodUid } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "./absent.ts";

export interface IdMapping {
  readonly hostId: number;
  readonly containerId: number;
  readonly length: number;
}

/** Gives each pod with a user namespace a range of host ids of its own, recorded in its folder as Go's kubelet does. */
export interface UserNamespaces {
  rangeOf(uid: PodUid): Promise<IdMapping>;
  /** Call it once the pod's folder is gone. */
  release(uid: PodUid): void;
}

/** The lowest ids stay the host's own, and the very last one means "no id". */
const DEFAULT_POOL = { first: 65_536, end: 2 ** 32 - 1 };

interface Ledger {
  readonly pool: typeof DEFAULT_POOL;
  readonly ranges: Map<PodUid, IdMapping>;
}

export function createUserNamespaces(files: Files, layout: Layout, idsPerPod: number): UserNamespaces {
  const recordOf = (uid: PodUid): string => `${layout.podDir(uid)}/userns`;
  let ledger: Ledger | undefined;

  async function readRecord(uid: PodUid): Promise<IdMapping | undefined> {
    const text = await unlessAbsent(files.readText(recordOf(uid)));
    try {
      return text === undefined ? undefined : (JSON.parse(text) as { uidMappings: IdMapping[] }).uidMappings[0];
    } catch (error) {
      // Guessing could give two pods the same ids.
      throw new KubeletError("BAD_USERNS_RECORD", `cannot read ${recordOf(uid)}: ${messageOf(error)}`);
    }
  }

  async function readLedger(): Promise<Ledger> {
    const subordinates = (await unlessAbsent(files.readText("/etc/subuid"))) ?? "";
    const [, first, count] = /^kubelet:(\d+):(\d+)\s*$/m.exec(subordinates) ?? [];
    const ranges = new Map<PodUid, IdMapping>();
    for (const { name, kind } of (await unlessAbsent(files.list(layout.podsDir))) ?? []) {
      const range = kind === "directory" ? await readRecord(name) : undefined;
      if (range) ranges.set(name, range);
    }
    return { ranges, pool: first ? { first: Number(first), end: Number(first) + Number(count) } : DEFAULT_POOL };
  }

  function freeRange({ pool, ranges }: Ledger): IdMapping {
    // The Go kubelet takes over only ranges that begin at a multiple of their length.
    const aligned = (id: number): number => Math.ceil(id / idsPerPod) * idsPerPod;
    let hostId = aligned(pool.first);
    for (const taken of [...ranges.values()].toSorted((a, b) => a.hostId - b.hostId)) {
      if (taken.hostId < hostId + idsPerPod) hostId = Math.max(hostId, aligned(taken.hostId + taken.length));
    }
    if (hostId + idsPerPod <= pool.end) return { hostId, containerId: 0, length: idsPerPod };
    throw new KubeletError("NO_FREE_IDS", "could not find an empty slot to allocate a user namespace");
  }

  return {
    async rangeOf(uid) {
      const read = ledger ?? (await readLedger());
      // Another pod may have read it meanwhile, and taken a range from it.
      ledger ??= read;
      const range = ledger.ranges.get(uid) ?? freeRange(ledger);
      ledger.ranges.set(uid, range);
      if (!(await files.stat(recordOf(uid)))) {
        await files.writeAtomic(recordOf(uid), JSON.stringify({ uidMappings: [range], gidMappings: [range] }));
      }
      return range;
    },
    release: (uid) => void ledger?.ranges.delete(uid),
  };
}
