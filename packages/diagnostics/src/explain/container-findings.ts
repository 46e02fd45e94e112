import {
  allContainers,
  containerRole,
  hasEnded,
  isSidecar,
  isStaticPod,
  type Container,
  type ContainerStatus,
  type ObservedContainer,
  type PodStatus,
  type Probe,
} from "@kubelet-ts/kube-model";
import type { ContainerRecord } from "../journal.ts";
import { counted, roughly } from "../wording.ts";
import { adviseOnWait } from "./advice.ts";
import type { PodFacts } from "./options.ts";
import type { Finding } from "./report.ts";
import { findingOfWait } from "./wait-findings.ts";

type Cause = Pick<Finding, "summary" | "error" | "output" | "fix">;

/** For this long after a restart, a container that runs is not yet taken to have recovered. */
const RECENT_MS = 120_000;
const SIGNALS: Readonly<Record<number, string>> = { 134: "SIGABRT", 137: "SIGKILL", 139: "SIGSEGV", 143: "SIGTERM" };

export function statusOfContainer(status: PodStatus, name: string): ContainerStatus | undefined {
  const { initContainerStatuses = [], containerStatuses = [], ephemeralContainerStatuses = [] } = status;
  return [...initContainerStatuses, ...containerStatuses, ...ephemeralContainerStatuses].find(
    (each) => each.name === name,
  );
}

function logsCommand({ pod }: PodFacts, container: string, ...more: string[]): string {
  const { namespace, name } = pod.metadata;
  if (isStaticPod(pod)) return `/var/log/containers/${name}_${namespace}_${container}-*.log`;
  return ["kubectl logs -n", namespace, name, "-c", container, ...more].join(" ");
}

/** An exec probe's message is what its command printed. */
function saidBy(probe: Probe | undefined, message: string | undefined): Pick<Cause, "error" | "output"> {
  return probe?.exec
    ? { error: "the probe's command failed", output: message?.trim() || undefined }
    : { error: message };
}

/** Why we stopped this instance, if we did. The record may be of an earlier or a later one. */
function killOf(facts: PodFacts, ended: ObservedContainer, next?: ObservedContainer): ContainerRecord["killed"] {
  const { killed } = facts.record.containers.get(ended.name) ?? {};
  const atMs = facts.epochOf(killed?.atMs ?? -Infinity);
  return atMs >= ended.createdAtMs && atMs <= (next?.createdAtMs ?? Infinity) ? killed : undefined;
}

function causeOfEnd(facts: PodFacts, container: Container, ended: ObservedContainer, next?: ObservedContainer): Cause {
  const { name } = container;
  const killed = killOf(facts, ended, next);
  if (killed) {
    const { by, message = "" } = killed;
    if (by === "postStart")
      return { ...adviseOnWait(facts.pod, { reason: "PostStartHookError", message }), error: message };
    const more = by === "startup" ? "raise its failureThreshold" : "add a startupProbe";
    return {
      summary: `It was stopped because its ${by} probe failed`,
      ...saidBy(container[`${by}Probe`], message),
      fix: `Check the probe's port, path or command against what the container serves. If it is only slow to start, ${more}.`,
    };
  }
  if (ended.reason === "StartError") {
    const { summary, error, output, fix } = findingOfWait(facts, {
      reason: "RunContainerError",
      message: ended.message,
      container: name,
    });
    return { summary, error, output, fix };
  }
  const output = ended.message.trim() || undefined;
  if (ended.reason === "OOMKilled") {
    const limit = container.resources?.limits?.["memory"];
    return {
      summary: limit ? `It was killed for lack of memory; its limit is ${limit}` : "It was killed for lack of memory",
      error: "OOMKilled",
      output,
      fix: limit
        ? "Raise resources.limits.memory, or make it use less."
        : "Give it a memory request that covers what it uses.",
    };
  }
  const { exitCode, startedAtMs, finishedAtMs } = ended;
  const code = SIGNALS[exitCode] ? `${exitCode} (${SIGNALS[exitCode]})` : exitCode;
  const ranFor = startedAtMs > 0 && finishedAtMs >= startedAtMs ? ` after ${roughly(finishedAtMs - startedAtMs)}` : "";
  const log = logsCommand(facts, name, ...(next ? ["--previous"] : []));
  return {
    summary: `It exited with code ${code}${ranFor}`,
    output,
    fix:
      exitCode === 0
        ? "Its restartPolicy expects it to keep running. Keep its program in the foreground, or use a Job."
        : `Read what it printed: ${log}`,
  };
}

function findingOfEnded(facts: PodFacts, container: Container, ended: ObservedContainer): Finding[] {
  const backOff = facts.waits.find((wait) => wait.reason === "CrashLoopBackOff" && wait.container === container.name);
  if (!backOff && ended.exitCode === 0 && !killOf(facts, ended)) return [];
  const cause = causeOfEnd(facts, container, ended);
  const restarts = ended.restartCount > 0 ? ` (${counted(ended.restartCount, "restart")} so far)` : "";
  const finding = {
    container: container.name,
    failing: true,
    ...cause,
    summary: cause.summary + restarts,
    sinceMs: ended.finishedAtMs || undefined,
  };
  if (!backOff) return [{ reason: ended.reason === "Completed" ? "Killed" : ended.reason || "Error", ...finding }];
  return [{ reason: backOff.reason, ...finding, nextTryAtMs: backOff.retryAtMs && facts.epochOf(backOff.retryAtMs) }];
}

function findingOfProbes(facts: PodFacts, container: Container, running: ObservedContainer): Finding[] {
  const { name } = container;
  const { started, ready } = statusOfContainer(facts.status, name) ?? {};
  const { streaks = {} } = facts.record.containers.get(name) ?? {};
  const awaited = !started && container.startupProbe ? "startup" : !ready && "readiness";
  return (["startup", "liveness", "readiness"] as const).flatMap((type): Finding[] => {
    const [probe, streak] = [container[`${type}Probe`], streaks[type]];
    if (!probe) return [];
    const reason = `${type.charAt(0).toUpperCase()}${type.slice(1)}Probe`;
    if (streak && !streak.passing) {
      const { failureThreshold = 3, periodSeconds = 10 } = probe;
      const tally = type === "readiness" ? "" : `; at ${failureThreshold} it is stopped`;
      return [
        {
          reason: `${reason}Failed`,
          container: name,
          failing: true,
          summary: `Its ${type} probe has failed ${streak.length === 1 ? "once" : `${streak.length} times in a row`}${tally}`,
          sinceMs: facts.epochOf(streak.sinceMs),
          ...saidBy(probe, streak.message),
          nextTryAtMs: facts.epochOf(streak.lastAtMs + periodSeconds * 1000),
          fix: `Check the probe's port, path or command against what the container serves, and read its log: ${logsCommand(facts, name)}`,
        },
      ];
    }
    if (type !== awaited) return [];
    const firstAtMs = running.startedAtMs + (probe.initialDelaySeconds ?? 0) * 1000;
    const summary = `Waiting for its ${type} probe to pass`;
    return [
      {
        reason,
        container: name,
        failing: false,
        summary,
        sinceMs: running.startedAtMs,
        nextTryAtMs: firstAtMs > facts.nowMs ? firstAtMs : undefined,
      },
    ];
  });
}

function findingsOfRunning(
  facts: PodFacts,
  container: Container,
  running: ObservedContainer,
  previous?: ObservedContainer,
): Finding[] {
  const { pod, nowMs } = facts;
  const { name } = container;
  const findings = findingOfProbes(facts, container, running);
  if (containerRole(pod, name) === "init" && !isSidecar(pod, container)) {
    const fix = `If this lasts, read its log: ${logsCommand(facts, name)}`;
    const summary = "Waiting for this init container to finish";
    findings.push({
      reason: "InitContainerRunning",
      container: name,
      failing: false,
      summary,
      sinceMs: running.startedAtMs,
      fix,
    });
  }
  if (!previous || !hasEnded(previous) || nowMs - running.startedAtMs > RECENT_MS) return findings;
  // A new image or size also restarts it, and then its end says nothing.
  if (previous.exitCode === 0 && !killOf(facts, previous, running)) return findings;
  const cause = causeOfEnd(facts, container, previous, running);
  const summary = `${cause.summary}, and runs again (${counted(running.restartCount, "restart")} so far)`;
  return [
    ...findings,
    { reason: "Restarted", container: name, failing: false, ...cause, summary, sinceMs: previous.finishedAtMs },
  ];
}

/** What the containers' own states and probes tell, for which no step waits. */
export function findingsOfContainers(facts: PodFacts): Finding[] {
  const { pod, observed, waits } = facts;
  return allContainers(pod).flatMap((container) => {
    const [latest, previous] = observed.containers.filter(({ name }) => name === container.name);
    if (!latest || containerRole(pod, container.name) === "ephemeral") return [];
    if (latest.state === "running") return findingsOfRunning(facts, container, latest, previous);
    const isTold = waits.some(
      (wait) => wait.container === container.name && /^(RunContainer|PostStartHook)Error$/.test(wait.reason),
    );
    // Sidecars are stopped once the pod has run its course.
    const wasDismissed = facts.stage !== "running" && isSidecar(pod, container);
    return hasEnded(latest) && !isTold && !wasDismissed ? findingOfEnded(facts, container, latest) : [];
  });
}
