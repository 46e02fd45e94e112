import { NOTHING_OBSERVED, type ObservedPod } from "@kubelet-ts/kube-model";
import type { News } from "./news.ts";
import type { BroughtUp } from "./observer.ts";
import type { Action, CrashBackOff, Setback, Slot } from "./plan/plan.ts";
import type { Size } from "./resizing.ts";

export interface Work {
  readonly action: Action;
  readonly controller: AbortController;
  /** It keeps its slot until an observation that began after its end, or the plan would repeat it. */
  ended: boolean;
  /** The one thing that it has changed, if it succeeded and that is all. */
  broughtUp?: BroughtUp;
}

/** What this process knows of one pod. Only the restarts that are owed need to survive a crash. */
export interface PodRecord {
  /** Pods that came first get the runtime first, so that a burst finishes pods one by one. */
  readonly arrival: number;
  observed: ObservedPod;
  /** The runtime may have changed since `observed`. */
  stale: boolean;
  /** The latest event about each id that `observed` may not show yet. */
  readonly news: Map<string, News>;
  readonly work: Map<Slot, Work>;
  readonly setbacks: Map<Slot, Setback>;
  readonly notes: {
    readonly crashBackOffs: Map<string, CrashBackOff>;
    readonly stoppedSandboxes: Set<string>;
    readonly preStopped: Set<string>;
    readonly postStopped: Set<string>;
    readonly restartOwed: Set<string>;
    /** Instances whose start was cancelled, perhaps in the midst of its `postStart` hook. */
    readonly interrupted: Set<string>;
    /** Instances whose back-off has had its event. */
    readonly backOffAnnounced: Set<string>;
    /** Instances whose resources we changed, so that what was observed of them is out of date. */
    readonly resized: Set<string>;
    /** What each instance was created with, or last resized to. */
    readonly sizes: Map<string, Size>;
  };
}

export function createPodRecord(arrival: number): PodRecord {
  return {
    arrival,
    observed: NOTHING_OBSERVED,
    stale: true,
    news: new Map(),
    work: new Map(),
    setbacks: new Map(),
    notes: {
      crashBackOffs: new Map(),
      stoppedSandboxes: new Set(),
      preStopped: new Set(),
      postStopped: new Set(),
      restartOwed: new Set(),
      interrupted: new Set(),
      backOffAnnounced: new Set(),
      resized: new Set(),
      sizes: new Map(),
    },
  };
}

/** Drops the notes on what is gone, so that a crash loop does not grow the record. */
export function pruneNotes({ observed, notes, setbacks, work }: PodRecord): void {
  const ids = new Set([...observed.sandboxes, ...observed.containers].map(({ id }) => id));
  for (const noted of Object.values(notes)) {
    if (noted instanceof Set) for (const id of noted) if (!ids.has(id)) noted.delete(id);
  }
  // A container that is being created has a size before any observation shows it.
  if (work.size === 0) for (const id of notes.sizes.keys()) if (!ids.has(id)) notes.sizes.delete(id);
  for (const slot of setbacks.keys()) {
    const [kind, id] = slot.split("/");
    if (kind !== "container" && id !== undefined && !ids.has(id)) setbacks.delete(slot);
  }
}
