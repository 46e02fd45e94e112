import { findContainer, latestInstance, type Container, type Pod, type Wait } from "@kubelet-ts/kube-model";
import { topicOf, type Work } from "../journal.ts";
import { adviseOnWait, RUNTIME_FIX } from "./advice.ts";
import type { PodFacts } from "./options.ts";
import type { Finding } from "./report.ts";

/** Those that hold nothing up, and those that the container's own finding tells better. */
const UNTOLD = new Set(["ActiveDeadline", "ContainerCreating", "CrashLoopBackOff", "ContainerStopping"]);
/** A failed pull shows for a moment before its back-off does, and that moment's end is no try. */
const BEFORE_BACK_OFF = new Set(["ErrImagePull", "RegistryUnavailable", "SignatureValidationFailed"]);
const HUNG_AFTER_MS = 5000;

/** The runtime's error can quote the container's command or a variable, and ours a path made from variables. */
function mayQuoteVariables(pod: Pod, { reason, container: name = "" }: Wait): boolean {
  const { env, envFrom, volumeMounts } = findContainer(pod, name) ?? {};
  if (reason === "CreateContainerConfigError") return !!volumeMounts?.some(({ subPathExpr }) => subPathExpr);
  return /^(Run|Create)ContainerError$/.test(reason) && !!(env?.length || envFrom?.length);
}

export function findingOfWait({ pod, record, epochOf }: PodFacts, wait: Wait): Finding {
  const { reason, container, message, retryAtMs } = wait;
  const { isRoutine = false, nextTry, ...advice } = adviseOnWait(pod, wait);
  const sinceMs =
    (reason === "SyncFailed" ? record.failingSinceMs : record.waitingSinceMs?.get(topicOf(wait))) ??
    record.stageSinceMs;
  const finding = { reason, container, failing: !isRoutine, ...advice, sinceMs: epochOf(sinceMs) };
  if (isRoutine) return finding;
  const said = mayQuoteVariables(pod, wait) ? { output: message } : { error: message };
  if (retryAtMs !== undefined && BEFORE_BACK_OFF.has(reason))
    return { ...finding, ...said, nextTry: "after a back-off" };
  if (nextTry || retryAtMs === undefined) return { ...finding, ...said, nextTry: nextTry ?? "under way now" };
  return { ...finding, ...said, nextTryAtMs: epochOf(retryAtMs) };
}

export function isImageOf({ image }: Pick<Container, "image">, pulled: string | undefined): boolean {
  return pulled === image || pulled === `${image}:latest`;
}

function describeWork(
  { pod, record, observed }: PodFacts,
  work: Work,
): Pick<Finding, "reason" | "summary" | "fix"> | undefined {
  const { kind, subject = "" } = work;
  switch (kind) {
    case "pull":
      return work.isQueued?.()
        ? {
            reason: "PullQueued",
            summary: `Waiting for other pulls to end before pulling ${subject}`,
            fix: "To pull side by side, set serializeImagePulls: false.",
          }
        : {
            reason: "Pulling",
            summary: `Still pulling the image ${subject}`,
            fix: "If this lasts, check the image's size and this node's way to the registry. A mirror helps with both.",
          };
    case "run-sandbox":
      return {
        reason: "CreatingSandbox",
        summary: "Waiting for the runtime to make its sandbox",
        fix: "If this lasts, the CNI plugin or the pull of the pause image hangs. Read the runtime's log.",
      };
    case "create":
      if (record.work.some((other) => other.kind === "pull")) return undefined;
      return { reason: "CreatingContainer", summary: "Waiting for the runtime to create it" };
    case "start":
      return findContainer(pod, subject)?.lifecycle?.postStart && latestInstance(observed, subject)
        ? {
            reason: "PostStartHook",
            summary: "Waiting for its postStart hook to return",
            fix: "The hook has no time limit, and holds up the containers after it. Make it return.",
          }
        : { reason: "StartingContainer", summary: "Waiting for the runtime to start it" };
    case "pre-stop":
    case "stop":
      return {
        reason: "ContainerStopping",
        summary: findContainer(pod, subject)?.lifecycle?.preStop
          ? "Waiting for its preStop hook, and then for it to exit"
          : "Waiting for it to exit",
        fix: "It is killed when its grace period ends. To go sooner it must act on SIGTERM, which process 1 ignores by default.",
      };
    case "stop-sandbox":
      return { reason: "StoppingSandbox", summary: "Waiting for the runtime to take down its sandbox and network" };
    case "resize":
      return { reason: "Resizing", summary: "Waiting for the runtime to resize it" };
    case "remove":
    case "remove-sandbox":
    case "post-stop":
      return undefined;
  }
}

/** The waits that the pod's last step gave. */
export function findingsOfWaits(facts: PodFacts): Finding[] {
  return facts.waits.filter(({ reason }) => !UNTOLD.has(reason)).map((wait) => findingOfWait(facts, wait));
}

/** What has been started for the pod and has not ended. */
export function findingsOfWork(facts: PodFacts): Finding[] {
  const { record, nowMs, epochOf, stopByMs } = facts;
  const findings = new Map<string, Finding>();
  for (const work of record.work) {
    const described = describeWork(facts, work);
    // A container's own pull joins the one that ran ahead of it.
    const key = `${work.kind} ${work.subject}`;
    if (!described || findings.has(key)) continue;
    const container = work.kind === "pull" ? undefined : work.subject;
    const isKilled = described.reason === "ContainerStopping" && stopByMs < Infinity;
    const nextTryAtMs = isKilled ? epochOf(stopByMs) : undefined;
    findings.set(key, { ...described, container, failing: false, sinceMs: epochOf(work.sinceMs), nextTryAtMs });
  }
  const sinceMs = epochOf(record.lookingSinceMs ?? Infinity);
  if (nowMs - sinceMs < HUNG_AFTER_MS) return [...findings.values()];
  const summary = "The kubelet's look at it has not returned; most likely the runtime does not answer";
  return [{ reason: "SyncHung", failing: true, summary, sinceMs, fix: RUNTIME_FIX }, ...findings.values()];
}
