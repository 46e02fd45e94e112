import { parseTime } from "@kubelet-ts/base";
import { allContainers, containerRole, isSidecar } from "@kubelet-ts/kube-model";
import { fixOfVerdict } from "./advice.ts";
import { findingsOfContainers, statusOfContainer } from "./container-findings.ts";
import type { PodFacts } from "./options.ts";
import type { ContainerSummary, Finding, Health, PodExplanation } from "./report.ts";
import { timelineOf } from "./timeline.ts";
import { findingsOfWaits, findingsOfWork } from "./wait-findings.ts";

function findingOfVerdict({ verdict, rejected, status, record, epochOf }: PodFacts): Finding[] {
  // After a restart of the agent, only the status still tells.
  const { reason, message = "" } = verdict ?? (status.phase === "Failed" ? status : {});
  if (!reason) return [];
  return [
    {
      reason,
      failing: true,
      summary: `The node ${rejected ? "refused" : "ended"} it: ${reason}`,
      sinceMs: verdict && epochOf(record.endedAtMs ?? record.stageSinceMs),
      error: message.trim(),
      fix: fixOfVerdict(reason, message),
    },
  ];
}

function findingsOfConditions({ status }: PodFacts): Finding[] {
  return (status.conditions ?? []).flatMap(({ type, reason, message, lastTransitionTime }): Finding[] => {
    const sinceMs = parseTime(lastTransitionTime);
    if (reason === "ReadinessGatesNotReady") {
      const fix = "Look at the controller that sets that condition.";
      return [{ reason, failing: false, summary: "Waiting for its readiness gates", sinceMs, error: message, fix }];
    }
    if (type !== "PodResizePending") return [];
    const summary = reason === "Infeasible" ? "Its new size is refused" : "Its new size is waiting for room";
    return [
      {
        reason: type,
        failing: false,
        summary,
        sinceMs,
        error: message,
        fix: "Ask for less, or make room on the node.",
      },
    ];
  });
}

function findingOfFinalizers({ pod: { metadata }, stage }: PodFacts): Finding[] {
  if (stage !== "finished" || !metadata.deletionTimestamp || !metadata.finalizers?.length) return [];
  const summary = `The node is done with it, and its deletion waits for the finalizers ${metadata.finalizers.join(", ")}`;
  return [{ reason: "Finalizers", failing: false, summary, fix: "Look at the controllers that own them." }];
}

const isLeaving = ({ wanted, pod, stage }: PodFacts): boolean =>
  stage !== "unclaimed" && (!wanted || !!pod.metadata.deletionTimestamp);

function findingsOf(facts: PodFacts): Finding[] {
  const verdict = findingOfVerdict(facts);
  const waits = findingsOfWaits(facts);
  const isTold = ({ container }: Finding): boolean =>
    container !== undefined && waits.some((wait) => wait.container === container);
  // The exit of a container that we stopped for good says nothing.
  const isOwnDoing = verdict.length > 0 || isLeaving(facts) || facts.status.phase === "Succeeded";
  return [
    ...verdict,
    ...waits,
    ...findingsOfWork(facts).filter((finding) => !isTold(finding)),
    ...(isOwnDoing ? [] : [...findingsOfContainers(facts), ...findingsOfConditions(facts)]),
    ...findingOfFinalizers(facts),
  ].toSorted((a, b) => Number(b.failing) - Number(a.failing));
}

function healthOf(facts: PodFacts, findings: readonly Finding[]): Health {
  const { status, verdict, record } = facts;
  if (isLeaving(facts)) return "stopping";
  if (verdict || status.phase === "Failed") return "failed";
  if (status.phase === "Succeeded") return "succeeded";
  if (findings.some(({ failing }) => failing)) return "failing";
  if (record.endedAtMs !== undefined) return "stopping";
  return status.conditions?.some((each) => each.type === "Ready" && each.status === "True") ? "ready" : "waiting";
}

function containersOf({ pod, status }: PodFacts): ContainerSummary[] {
  return allContainers(pod).map((container) => {
    const { name, image = "" } = container;
    const { state = {}, ready, restartCount = 0 } = statusOfContainer(status, name) ?? {};
    const running = state.running && (ready ? "Ready" : "Running");
    return {
      name,
      role: isSidecar(pod, container) ? "sidecar" : containerRole(pod, name),
      image,
      state: running ?? (state.waiting ?? state.terminated)?.reason ?? (state.terminated ? "Terminated" : "Waiting"),
      restarts: restartCount,
    };
  });
}

export function explainPod(facts: PodFacts): PodExplanation {
  const { pod, record, observed, status, epochOf } = facts;
  const { namespace, name, uid } = pod.metadata;
  const findings = findingsOf(facts);
  const seenAtMs = epochOf(record.seenAtMs);
  const adopted = observed.sandboxes.some(({ createdAtMs }) => createdAtMs < seenAtMs - 1);
  return {
    namespace,
    name,
    uid,
    health: healthOf(facts, findings),
    sinceMs: adopted ? (parseTime(status.startTime) ?? seenAtMs) : seenAtMs,
    findings,
    containers: containersOf(facts),
    adopted,
    // Taking over a running pod is no start.
    timeline:
      adopted && record.steps.every(({ subject, toMs }) => !subject && toMs !== undefined)
        ? []
        : timelineOf(facts, findings),
  };
}
