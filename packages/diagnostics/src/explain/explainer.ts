import { systemClock } from "@kubelet-ts/base";
import type { HttpHandler } from "@kubelet-ts/host";
import { podKey, type Wait } from "@kubelet-ts/kube-model";
import type { PodState } from "@kubelet-ts/pod-workers";
import { topicOf } from "../journal.ts";
import { troublesOfNode } from "./node.ts";
import type { ExplainerOptions, Moment } from "./options.ts";
import { explainPod } from "./pod.ts";
import type { Explanation, PodExplanation } from "./report.ts";

export interface Explainer {
  /** Of the node with all its pods, or with those that go by `NAMESPACE/POD` or `POD`. It waits for nothing. */
  explain(name?: string): Explanation;
  /** Answers `GET /?pod=NAME` with that, as JSON. */
  readonly handle: HttpHandler;
}

export function createExplainer(options: ExplainerOptions): Explainer {
  const { nodeName, journal, pods, volumeWaits, clock = systemClock } = options;

  function waitsOf({ pod, stage, waits }: PodState): readonly Wait[] {
    if (stage !== "running") return waits;
    return [...volumeWaits(pod.metadata.uid), ...waits.filter((wait) => topicOf(wait) !== "volumes")];
  }

  function explainState(state: PodState, moment: Moment): PodExplanation[] {
    const { uid } = state.pod.metadata;
    const record = journal.recordOf(uid);
    if (!record) return [];
    const status = pods.statusOf(uid) ?? state.pod.status ?? {};
    return [explainPod({ ...state, ...moment, waits: waitsOf(state), record, status, observed: pods.observed(uid) })];
  }

  /** A static pod is also found by its manifest's name, which lacks the node's. */
  function named(name: string): PodState[] {
    const having = (wanted: string): PodState[] =>
      pods.states().filter(({ pod }) => podKey(pod) === wanted || pod.metadata.name === wanted);
    const exact = having(name);
    return exact.length > 0 ? exact : having(`${name}-${nodeName}`);
  }

  function explain(name?: string): Explanation {
    const nowMs = Math.round(clock.nowMs());
    const offsetMs = clock.nowMs() - clock.monotonicMs();
    const moment: Moment = { nowMs, epochOf: (monotonicMs) => Math.round(monotonicMs + offsetMs) };
    const keyed = (name === undefined ? pods.states() : named(name)).map((state) => ({
      state,
      key: podKey(state.pod),
    }));
    // Of two with one name, the one that is leaving comes last.
    keyed.sort((a, b) => (a.key === b.key ? Number(b.state.wanted) - Number(a.state.wanted) : a.key < b.key ? -1 : 1));
    return {
      atMs: nowMs,
      node: nodeName,
      troubles: troublesOfNode(options, moment),
      pods: keyed.flatMap(({ state }) => explainState(state, moment)),
    };
  }

  return {
    explain,
    async handle({ url }) {
      const name = new URL(url, "http://kubelet").searchParams.get("pod") ?? undefined;
      return { status: 200, headers: { "content-type": "application/json" }, body: JSON.stringify(explain(name)) };
    },
  };
}
