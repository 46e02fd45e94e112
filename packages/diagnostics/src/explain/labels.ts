import { counted, roughly } from "../wording.ts";
import type { Finding, TimelineStep } from "./report.ts";

// The words that the terminal and the dashboard share.

export function labelOf({ kind, subject }: TimelineStep): string {
  return [kind.replace("-", " "), subject].filter(Boolean).join(" ");
}

export function remarkOn({ outcome, failures }: TimelineStep): string {
  const state = { done: "", going: "still going", failing: failures > 0 ? "" : "failing", abandoned: "never ended" }[
    outcome
  ];
  return [state, failures > 0 && counted(failures, "failure")].filter(Boolean).join(", ");
}

export function nextTryOf({ nextTry, nextTryAtMs }: Finding, nowMs: number): string | undefined {
  if (nextTryAtMs === undefined) return nextTry;
  return nextTryAtMs > nowMs ? `in ${roughly(nextTryAtMs - nowMs)}` : "now";
}

/** The one time that is no try is the kill at the end of a grace period. */
export function nextTryLabel({ reason }: Finding): string {
  return reason === "ContainerStopping" ? "Killed" : "Next try";
}

/** From the first step's beginning to the last one's end, or to now while one lasts. */
export function spanOf(timeline: readonly TimelineStep[], nowMs: number): { fromMs: number; lengthMs: number } {
  const fromMs = Math.min(...timeline.map((step) => step.fromMs));
  return { fromMs, lengthMs: Math.max(1, ...timeline.map(({ toMs = nowMs }) => toMs - fromMs)) };
}
