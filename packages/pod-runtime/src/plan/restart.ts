import { formatDuration } from "@kubelet-ts/base";
import {
  containerHash,
  containerRole,
  describePod,
  hasEnded,
  isSidecar,
  latestInstance,
  type Container,
  type ObservedContainer,
  type ObservedPod,
  type ObservedSandbox,
  type Pod,
  type Wait,
} from "@kubelet-ts/kube-model";
import { sizeOf } from "../resizing.ts";
import type { CrashBackOff, Situation } from "./plan.ts";

/** A container that has not been restarted for this long has a clean record again. */
const FORGIVEN_AFTER_MS = 600_000;

type History = Pick<Situation, "pod" | "observed"> & { readonly notes: Pick<Situation["notes"], "restartOwed"> };

export function mayBeRunning({ state }: ObservedContainer): boolean {
  return state === "running" || state === "unknown";
}

/** The sandbox that containers can start in, if there is one. */
export function usableSandbox(pod: Pod, { sandboxes: [newest, ...older] }: ObservedPod): ObservedSandbox | undefined {
  if (!newest?.ready || older.some(({ ready }) => ready)) return undefined;
  const networked = pod.spec.hostNetwork ? newest.hostNetwork : newest.ips.length > 0;
  return networked ? newest : undefined;
}

/** Whether a container whose newest instance has ended is to run again. */
export function shouldRestart({ pod, notes }: History, container: Container, ended: ObservedContainer): boolean {
  const role = containerRole(pod, container.name);
  if (role === "ephemeral") return false;
  if (isSidecar(pod, container) || notes.restartOwed.has(ended.id)) return true;
  if (pod.spec.restartPolicy === "Never") return false;
  return ended.exitCode !== 0 || (role === "main" && pod.spec.restartPolicy !== "OnFailure");
}

/** Whether the pod has run its course, so that no container of it may ever start again. */
export function hasRunItsCourse(history: History): boolean {
  const { pod, observed } = history;
  const finalInstance = (container: Container): ObservedContainer | undefined => {
    const latest = latestInstance(observed, container.name);
    return latest && hasEnded(latest) && !shouldRestart(history, container, latest) ? latest : undefined;
  };
  if (pod.spec.containers.every(finalInstance)) return true;
  if (pod.spec.initContainers?.some((container) => finalInstance(container)?.exitCode)) return true;
  // A new sandbox would run everything again, which `Never` forbids.
  const anyRan = observed.containers.some(({ state }) => state !== "created");
  return pod.spec.restartPolicy === "Never" && anyRan && !usableSandbox(pod, observed);
}

export type RestartTiming =
  | { readonly kind: "now"; readonly backOff: CrashBackOff }
  | { readonly kind: "later"; readonly wait: Wait };

/** All that can change in a container's spec. More memory may be just what ends its crashes. */
function definitionOf(pod: Pod, container: Container): string {
  const { cpu, memory } = sizeOf(pod, container);
  return [containerHash(container), cpu.request, cpu.limit, memory.request, memory.limit].join();
}

/** A wall clock that was set back shows too little, or an exit still to come. The monotonic clock then knows better. */
function sinceExitMs({ nowMs, monotonicMs }: Situation, last: CrashBackOff, ended: ObservedContainer): number {
  const ranMs = Math.max(0, ended.finishedAtMs - last.setAtMs);
  return Math.max(0, nowMs - ended.finishedAtMs, monotonicMs - last.setAtMonotonicMs - ranMs);
}

/** The first restart is free. Each later one waits twice as long as the last, counted from the exit. */
export function restartTiming(situation: Situation, container: Container, ended: ObservedContainer): RestartTiming {
  const { pod, notes, policy, nowMs, monotonicMs } = situation;
  const definition = definitionOf(pod, container);
  const noted = notes.crashBackOffs.get(container.name);
  const counts = noted?.definition === definition && ended.finishedAtMs - noted.setAtMs <= FORGIVEN_AFTER_MS;
  const last = counts ? noted : undefined;
  if (last?.afterId === ended.id) return { kind: "now", backOff: last };

  const leftMs = last ? last.delayMs - sinceExitMs(situation, last, ended) : 0;
  if (last && leftMs > 0) {
    const { name } = container;
    const message = `back-off ${formatDuration(last.delayMs)} restarting failed container=${name} pod=${describePod(pod)}`;
    const retryAtMs = monotonicMs + leftMs;
    return { kind: "later", wait: { reason: "CrashLoopBackOff", message, container: name, retryAtMs } };
  }
  const delayMs = Math.min(last ? last.delayMs * 2 : policy.firstCrashBackOffMs, policy.maxCrashBackOffMs);
  return {
    kind: "now",
    backOff: { afterId: ended.id, definition, delayMs, setAtMs: nowMs, setAtMonotonicMs: monotonicMs },
  };
}
