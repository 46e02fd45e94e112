import { containerRole, findContainer, hasEnded, isSidecar, latestInstance } from "@kubelet-ts/kube-model";
import type { Step } from "../journal.ts";
import type { PodFacts } from "./options.ts";
import type { Finding, TimelineStep } from "./report.ts";
import { isImageOf } from "./wait-findings.ts";

type Span = Omit<TimelineStep, "outcome">;

/** The making of a container begins with the wait for its image, which has a row of its own. */
function withoutPull(create: Span, spans: readonly Span[], { pod }: PodFacts): Span[] {
  const container = findContainer(pod, create.subject ?? "") ?? {};
  const pull = spans.find(({ kind, subject }) => kind === "pull" && isImageOf(container, subject));
  if (!pull) return [create];
  if (pull.toMs === undefined) return create.toMs === undefined ? [] : [create];
  return [{ ...create, fromMs: Math.min(Math.max(create.fromMs, pull.toMs), create.toMs ?? Infinity) }];
}

/** What the pod waits for once a container has started: an init container's end, or the probes. */
function afterStart({ subject = "", toMs: startedAtMs }: Span, { pod, observed, record, epochOf }: PodFacts): Span[] {
  const container = findContainer(pod, subject);
  if (!container || startedAtMs === undefined) return [];
  if (containerRole(pod, subject) === "init" && !isSidecar(pod, container)) {
    const latest = latestInstance(observed, subject);
    const toMs =
      latest && hasEnded(latest) && latest.exitCode === 0 ? Math.max(startedAtMs, latest.finishedAtMs) : undefined;
    return [{ kind: "run", subject, fromMs: startedAtMs, toMs, failures: latest?.restartCount ?? 0 }];
  }
  const spans: Span[] = [];
  let fromMs: number | undefined = startedAtMs;
  for (const type of ["startup", "readiness"] as const) {
    if (!container[`${type}Probe`] || fromMs === undefined) continue;
    const passedAtMs = record.containers.get(subject)?.firstPassedAtMs[type];
    const toMs: number | undefined = passedAtMs === undefined ? undefined : Math.max(fromMs, epochOf(passedAtMs));
    spans.push({ kind: `${type}-probe`, subject, fromMs, toMs, failures: 0 });
    fromMs = toMs;
  }
  return spans;
}

function isFailing({ kind, subject, failures }: Span, findings: readonly Finding[]): boolean {
  const reason = { volumes: "FailedMount", network: "NetworkNotReady", claims: "FailedPrepareDynamicResources" }[
    kind as string
  ];
  const isAbout = (finding: Finding): boolean =>
    reason ? finding.reason === reason : subject !== undefined && finding.container === subject;
  return failures > 0 || findings.some((finding) => finding.failing && isAbout(finding));
}

/** Where the pod's start went, in the order in which each step began. */
export function timelineOf(facts: PodFacts, findings: readonly Finding[]): TimelineStep[] {
  const { record, epochOf } = facts;
  const spanOf = ({ kind, subject, fromMs, toMs, failures }: Step): Span => {
    return { kind, subject, fromMs: epochOf(fromMs), toMs: toMs === undefined ? undefined : epochOf(toMs), failures };
  };
  const recorded = record.steps.map(spanOf);
  const spans = recorded.flatMap((span) => {
    if (span.kind === "create") return withoutPull(span, recorded, facts);
    return span.kind === "start" ? [span, ...afterStart(span, facts)] : [span];
  });
  return spans
    .toSorted((a, b) => a.fromMs - b.fromMs)
    .map((span): TimelineStep => {
      if (span.toMs !== undefined) return { ...span, outcome: "done" };
      if (record.endedAtMs !== undefined)
        return { ...span, toMs: Math.max(span.fromMs, epochOf(record.endedAtMs)), outcome: "abandoned" };
      return { ...span, outcome: isFailing(span, findings) ? "failing" : "going" };
    });
}
