import { graceSeconds, isTerminalPhase, type Pod, type Verdict } from "@kubelet-ts/kube-model";
import type { PodWork, Stage } from "./steps.ts";

export interface Lifecycle extends PodWork {
  readonly stage: Stage;
}

export type News =
  | { readonly kind: "updated"; readonly pod: Pod }
  | { readonly kind: "dropped"; readonly pod?: Pod }
  | { readonly kind: "ended"; readonly verdict: Verdict }
  | { readonly kind: "step-done"; readonly stage: Stage; readonly verdict?: Verdict };

export function unclaimed(pod: Pod): Lifecycle {
  return { stage: "unclaimed", pod, wanted: true, rejected: false, stopByMs: Infinity };
}

/** Whether containers of the pod may still be running. */
export function mayRun({ stage }: Lifecycle): boolean {
  return stage === "unclaimed" || stage === "admitting" || stage === "running" || stage === "stopping";
}

function stopping(life: Lifecycle, nowMs: number): Lifecycle {
  if (!mayRun(life)) return life;
  const seconds = Math.min(graceSeconds(life.pod), life.verdict?.graceSeconds ?? Infinity);
  return { ...life, stage: "stopping", stopByMs: Math.min(life.stopByMs, nowMs + seconds * 1000) };
}

function updated(life: Lifecycle, pod: Pod, nowMs: number): Lifecycle {
  const next: Lifecycle = { ...life, pod, stage: life.stage === "unclaimed" ? "admitting" : life.stage };
  const mustStop = Boolean(pod.metadata.deletionTimestamp) || isTerminalPhase(pod.status?.phase);
  return mustStop ? stopping(next, nowMs) : next;
}

function stepDone(life: Lifecycle, verdict: Verdict | undefined, nowMs: number): Lifecycle {
  switch (life.stage) {
    case "admitting":
      // Even a rejected pod passes through `stopping`: a sandbox from before a reboot may still hold an address.
      return verdict ? stopping({ ...life, verdict, rejected: true }, nowMs) : { ...life, stage: "running" };
    case "running":
      return stopping({ ...life, verdict }, nowMs);
    case "stopping":
      return { ...life, stage: "releasing" };
    case "releasing":
      return { ...life, stage: life.wanted ? "finished" : "removing" };
    case "unclaimed":
    case "finished":
    case "removing":
      return life;
  }
}

/** The whole state machine. */
export function advance(life: Lifecycle, news: News, nowMs: number): Lifecycle {
  switch (news.kind) {
    case "updated":
      return updated(life, news.pod, nowMs);
    case "dropped": {
      const next = { ...life, pod: news.pod ?? life.pod, wanted: false };
      return life.stage === "finished" ? { ...next, stage: "removing" } : stopping(next, nowMs);
    }
    case "ended":
      return mayRun(life) ? stopping({ ...life, verdict: life.verdict ?? news.verdict }, nowMs) : life;
    case "step-done":
      // The stage may have moved on while the step ran.
      return news.stage === life.stage ? stepDone(life, news.verdict, nowMs) : life;
  }
}
