import { abortable, messageOf, systemClock, withTimeout, type Cancel } from "@kubelet-ts/base";
import type { Headroom } from "@kubelet-ts/eviction";
import type { PodUid } from "@kubelet-ts/kube-model";
import type { Activity } from "@kubelet-ts/stats";
import { createTrack, HISTORY_MS, NO_HISTORY, type History, type Track } from "./history.ts";
import type { DashboardOptions } from "./options.ts";

export interface Figures {
  readonly node: History;
  /** Of a pod, or of one of its containers. */
  historyOf(uid: PodUid, container?: string): History;
  readonly headroom: readonly Headroom[];
  /** Why something is missing. */
  readonly problem?: string;
}

/** A little below the page's own period, so that one viewer gets a sample each time and ten cost no more. */
const MIN_GAP_MS = 1500;
const TIMEOUT_MS = 4000;

const keyOf = (uid: PodUid, container = ""): string => `${uid}/${container}`;

/** Each call is a look, and only a look takes a sample. Once nobody has looked for a while, all is let go. */
export function createWatch({
  sampleActivity,
  headroom,
  clock = systemClock,
}: DashboardOptions): () => Promise<Figures> {
  let tracks = new Map<string, Track>();
  let latest: { freshUntilMs: number; figures: Promise<Figures> } | undefined;
  let cancelRelease: Cancel | undefined;

  const timed = <Value>(read: (signal: AbortSignal) => Promise<Value>): Promise<Value> =>
    withTimeout(clock, TIMEOUT_MS, new AbortController().signal, (signal) => abortable(read(signal), signal));

  async function record(): Promise<void> {
    const { node, pods } = await timed(sampleActivity);
    const before = tracks;
    tracks = new Map();
    const add = (key: string, activity: Activity): void => {
      const track = before.get(key) ?? createTrack();
      track.add(activity);
      tracks.set(key, track);
    };
    add("node", node);
    for (const [uid, { containers, ...pod }] of pods) {
      add(keyOf(uid), pod);
      for (const [name, container] of containers) add(keyOf(uid, name), container);
    }
  }

  async function take(): Promise<Figures> {
    const [room, recorded] = await Promise.allSettled([timed(headroom), record()]);
    const failure = [recorded, room].find((outcome) => outcome.status === "rejected");
    const historyAt = (key: string): History =>
      (recorded.status === "fulfilled" && tracks.get(key)?.history) || NO_HISTORY;
    return {
      node: historyAt("node"),
      historyOf: (uid, container) => historyAt(keyOf(uid, container)),
      headroom: room.status === "fulfilled" ? room.value : [],
      problem: failure && messageOf(failure.reason),
    };
  }

  return () => {
    cancelRelease?.();
    cancelRelease = clock.after(HISTORY_MS, () => ([tracks, latest] = [new Map(), undefined]));
    const askedAtMs = clock.monotonicMs();
    if (latest && askedAtMs < latest.freshUntilMs) return latest.figures;
    const taking = { freshUntilMs: Infinity, figures: take() };
    void taking.figures.then(() => (taking.freshUntilMs = askedAtMs + MIN_GAP_MS));
    latest = taking;
    return taking.figures;
  };
}
