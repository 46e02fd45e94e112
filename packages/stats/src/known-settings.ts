import type { Clock } from "@kubelet-ts/base";
import type { ObservedContainer, PodUid } from "@kubelet-ts/kube-model";
import type { Text } from "./kernel-formats.ts";

/** The text of a cgroup's limit files, by name. They are a third of what a scrape would read, and seldom change. */
export type KnownSettings = Map<string, Text>;

/** For one pod: gives what is known of each of its cgroups. */
export type PodSettings = (cgroup: string | undefined) => KnownSettings;

export interface SettingsMemory {
  ofPod(uid: PodUid, running: readonly ObservedContainer[]): PodSettings;
  keepOnly(uids: ReadonlySet<PodUid>): void;
}

/** A safety net for limits that were changed behind the runtime's back. */
const KEPT_MS = 120_000;
/** A pod's own limits are lowered only after its containers', so the first reading after a resize is not kept for long. */
const KEPT_AFTER_CHANGE_MS = 5000;

interface Entry {
  readonly resources: string;
  readonly expiresAtMs: number;
  readonly cgroups: Map<string | undefined, KnownSettings>;
}

export function createSettingsMemory(clock: Clock): SettingsMemory {
  const entries = new Map<PodUid, Entry>();

  function entryFor(uid: PodUid, resources: string): Entry {
    const last = entries.get(uid);
    const hasChanged = last !== undefined && last.resources !== resources;
    if (last && !hasChanged && clock.monotonicMs() < last.expiresAtMs) return last;
    const expiresAtMs = clock.monotonicMs() + (hasChanged ? KEPT_AFTER_CHANGE_MS : KEPT_MS);
    const entry = { resources, expiresAtMs, cgroups: new Map() };
    entries.set(uid, entry);
    return entry;
  }

  return {
    ofPod(uid, running) {
      const { cgroups } = entryFor(
        uid,
        running.map(({ id, resources = {} }) => [id, ...Object.values(resources)]).join(),
      );
      return (cgroup) => {
        const known = cgroups.get(cgroup) ?? new Map<string, Text>();
        cgroups.set(cgroup, known);
        return known;
      };
    },
    keepOnly(uids) {
      for (const uid of entries.keys()) if (!uids.has(uid)) entries.delete(uid);
    },
  };
}
