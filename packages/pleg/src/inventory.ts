import type { PodUid } from "@kubelet-ts/kube-model";

/** A ready sandbox is `running`, and any other `exited`. */
export type Phase = "created" | "running" | "unknown" | "exited" | "removed";

/** A container or a sandbox at one moment. */
export interface Sighting {
  readonly id: string;
  readonly podUid: PodUid;
  readonly isSandbox: boolean;
  readonly phase: Phase;
}

export interface Change extends Sighting {
  readonly before: Phase | undefined;
}

/** What is known to exist, merged from events and lists that overtake each other. */
export interface Inventory {
  get(id: string): Sighting | undefined;
  /** Takes an event's word only if it is a step forward, since events come late, twice and out of order. */
  advance(sighting: Sighting): Change | undefined;
  /** Call it before asking for a list, and give the answer to the function that it returns. */
  beginList(): (listed: readonly Sighting[]) => Change[];
}

const STEP: Readonly<Record<Phase, number>> = { created: 0, running: 1, unknown: 1, exited: 2, removed: 3 };

export function isAfter(phase: Phase, other: Phase): boolean {
  return STEP[phase] > STEP[other];
}

export function createInventory(): Inventory {
  // What was removed stays until the next list, so that a list already on its way cannot bring it back.
  const known = new Map<string, Sighting>();

  function record(sighting: Sighting): Change | undefined {
    const before = known.get(sighting.id)?.phase;
    if (before === sighting.phase) return undefined;
    known.set(sighting.id, sighting);
    return { ...sighting, before };
  }

  function advance(sighting: Sighting): Change | undefined {
    const before = known.get(sighting.id);
    return !before || isAfter(sighting.phase, before.phase) ? record(sighting) : undefined;
  }

  return {
    get: (id) => known.get(id),
    advance,
    beginList() {
      const unlisted = new Map(known);
      return (listed) => {
        const changes: (Change | undefined)[] = [];
        for (const sighting of listed) {
          // The list is the truth, except where an event came while it was on its way.
          const isUntouched = known.get(sighting.id) === unlisted.get(sighting.id);
          changes.push(isUntouched ? record(sighting) : advance(sighting));
          unlisted.delete(sighting.id);
        }
        for (const sighting of unlisted.values()) {
          if (sighting.phase === "removed") known.delete(sighting.id);
          else changes.push(record({ ...sighting, phase: "removed" }));
        }
        return changes.filter((change) => change !== undefined);
      };
    },
  };
}
