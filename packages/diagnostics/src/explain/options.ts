import type { Clock } from "@kubelet-ts/base";
import type { KubeNode, ObservedPod, PodStatus, PodUid, Wait } from "@kubelet-ts/kube-model";
import type { PodState } from "@kubelet-ts/pod-workers";
import type { Journal, PodRecord } from "../journal.ts";
import type { PodView } from "../observers.ts";

export interface ExplainerOptions {
  nodeName: string;
  journal: Journal;
  pods: Pick<PodView, "states" | "statusOf" | "observed">;
  /** Fresher than the pod's own waits, since volumes retry by themselves. */
  volumeWaits: (uid: PodUid) => readonly Wait[];
  /** With the conditions that this agent has for it. */
  node: () => KubeNode;
  /** Absent on a node with no API server. `isRegistered` is undefined until that has said. */
  api?: { readonly host?: string; isRegistered(): boolean | undefined };
  runtime: {
    readonly endpoint: string;
    state(): {
      checked: boolean;
      ready: boolean;
      message: string;
      networkReady: boolean;
      networkMessage: string;
    };
  };
  sources: { synced: { get(): ReadonlySet<string> }; brokenManifests(): readonly string[] };
  clock?: Clock;
}

/** One reading of both clocks. */
export interface Moment {
  readonly nowMs: number;
  /** Turns a time of the monotonic clock into one since the epoch. */
  epochOf(monotonicMs: number): number;
}

/** All that is known of one pod at one moment. */
export interface PodFacts extends PodState, Moment {
  readonly record: Readonly<PodRecord>;
  readonly observed: ObservedPod;
  readonly status: PodStatus;
}
