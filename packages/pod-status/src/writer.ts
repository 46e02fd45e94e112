import {
  codeOf,
  createBackOff,
  createScope,
  createWakeup,
  messageOf,
  sleep,
  type Clock,
  type Limiter,
  type Logger,
  type Random,
  type Scope,
  type Tasks,
} from "@kubelet-ts/base";
import { pods, retryAfterMs, type KubeClient } from "@kubelet-ts/kube-client";
import { isMirrorPod, isTerminalPhase, podKey, versionOf, type Pod, type PodStatus } from "@kubelet-ts/kube-model";
import { holds, ownPart, statusPatch } from "./ownership.ts";
import type { PodReport } from "./report.ts";
import { isPassing } from "./urgency.ts";

export interface WriterOptions {
  client: Pick<KubeClient, "patch" | "delete">;
  holdMs: number;
  /** Shared by all pods. */
  turns: Limiter;
  onWrite?: (write: { delayMs: number }) => void;
  tasks: Tasks;
  clock: Clock;
  random: Random;
  logger: Logger;
}

/** Keeps the status of one API object equal to the newest one submitted. It has a task only while there is work. */
export interface Writer {
  readonly uid: string;
  /** The newest copy known, from the watch or from the reply to a patch. */
  inApi(): PodStatus | undefined;
  /** Takes a copy of any age. */
  learn(pod: Pod): void;
  /** Takes the watch's next copy, and repairs what someone else has overwritten. */
  seen(pod: Pod): void;
  submit(status: PodStatus, stage: PodReport["stage"]): void;
  close(): void;
}

interface Wanted {
  readonly status: PodStatus;
  readonly stage: PodReport["stage"];
}

const RETRY = { initialMs: 200, maxMs: 7000 };
/** A status that has stood for this long is repaired at once again. */
const CONTEST_OVER_MS = 30_000;
/** Once the API shows that a pod is starting, more of the same is worth less. A busy node would write every step. */
const LATER_STEPS_FACTOR = 4;

export function createWriter(target: Pod, options: WriterOptions): Writer {
  const { client, holdMs, turns, onWrite, tasks, clock, random, logger } = options;
  const { name, namespace, uid } = target.metadata;
  const [key, isMirror] = [podKey(target), isMirrorPod(target)];
  const wakeup = createWakeup(clock);
  let known = { version: -1n, status: target.status, deleting: false };
  let watchedVersion = 0n;
  let wanted: Wanted | undefined;
  /** A server that is older than us, or a webhook, stores something else than it was sent. Sending it again is futile. */
  let altered: { sent: PodStatus; stored: PodStatus } | undefined;
  /** A patch that failed may have been applied all the same. */
  let unsure = false;
  /** The last patch that succeeded, and when the same status may be sent again. */
  let sent: { status: PodStatus; atMs: number; repeatAtMs: number } | undefined;
  const repeats = createBackOff({ ...RETRY, random });
  let busy = false;
  let closed = false;
  let scope: Scope | undefined;

  function adopt(pod: Pod): void {
    known = { version: versionOf(pod), status: pod.status, deleting: Boolean(pod.metadata.deletionTimestamp) };
  }

  function learn(pod: Pod): void {
    if (versionOf(pod) > known.version) adopt(pod);
  }

  function isStored(status: PodStatus): boolean {
    if (unsure) return false;
    if (altered && holds(altered.sent, status)) return holds(known.status, altered.stored);
    return holds(known.status, status);
  }

  function nextStep(): ({ kind: "patch" } & Wanted) | { kind: "delete" } | undefined {
    if (closed || !wanted) return undefined;
    // Someone has ended the pod, and the report that takes note of it is still to come.
    const overruled = !isMirror && isTerminalPhase(known.status?.phase) && known.status?.phase !== wanted.status.phase;
    if (!overruled && !isStored(wanted.status)) return { kind: "patch", ...wanted };
    return wanted.stage === "released" && known.deleting && !isMirror ? { kind: "delete" } : undefined;
  }

  /** A server or a controller that keeps undoing a status gets one repair at once, and the later ones ever slower. */
  function noteSent(status: PodStatus): void {
    const atMs = clock.monotonicMs();
    const isRepeat = sent && atMs - sent.atMs < CONTEST_OVER_MS && holds(sent.status, status);
    if (!isRepeat) repeats.reset();
    sent = { status, atMs, repeatAtMs: isRepeat ? atMs + repeats.nextMs() : -Infinity };
  }

  /** Until when, on the monotonic clock, a patch is held back. */
  function heldUntilMs({ stage, status }: Wanted, owedSinceMs: number): number {
    const isPaced = sent && sent.repeatAtMs > clock.monotonicMs() && holds(sent.status, status);
    if (sent && isPaced) return sent.repeatAtMs;
    if (!isPassing(stage, status, known.status)) return -Infinity;
    const showsStart = stage === "running" && known.status?.startTime !== undefined;
    return owedSinceMs + (showsStart ? LATER_STEPS_FACTOR * holdMs : holdMs);
  }

  async function patch(status: PodStatus, signal: AbortSignal): Promise<void> {
    const body = {
      metadata: { uid },
      status: statusPatch(status, unsure ? { ...known.status, phase: undefined } : known.status),
    };
    const before = known;
    unsure = true;
    const reply = await client.patch(pods, { namespace, name }, body, { subresource: "status", signal });
    unsure = false;
    noteSent(status);
    if (known === before) adopt(reply);
    else learn(reply);
    const isAltered = reply.status?.phase === status.phase && !holds(reply.status, status);
    altered = isAltered ? { sent: status, stored: ownPart(reply.status, status) } : undefined;
    logger.debug(4, "Wrote the pod's status", { pod: key, phase: status.phase });
  }

  async function remove(signal: AbortSignal): Promise<void> {
    try {
      await client.delete(pods, { namespace, name }, { gracePeriodSeconds: 0, preconditions: { uid }, signal });
    } catch (error) {
      // A conflict means that the name is another pod's by now.
      if (codeOf(error) !== "Conflict") throw error;
    }
    closed = true;
    logger.debug(2, "Deleted the pod from the API server", { pod: key });
  }

  /** Looks again, since a newer status may have come during the wait for a turn. */
  async function write(owedSinceMs: number, signal: AbortSignal): Promise<void> {
    const step = nextStep();
    if (step?.kind === "delete") await remove(signal);
    if (step?.kind !== "patch") return;
    await patch(step.status, signal);
    onWrite?.({ delayMs: clock.monotonicMs() - owedSinceMs });
  }

  async function drain(signal: AbortSignal): Promise<void> {
    const backOff = createBackOff({ ...RETRY, random });
    let owedSinceMs = clock.monotonicMs();
    let lastProblem = "";
    for (let step = nextStep(); step; step = nextStep()) {
      const leftMs = step.kind === "patch" ? heldUntilMs(step, owedSinceMs) - clock.monotonicMs() : 0;
      if (leftMs > 0) {
        await wakeup.wait(signal, leftMs);
        continue;
      }
      try {
        await turns.run(signal, () => write(owedSinceMs, signal));
        owedSinceMs = clock.monotonicMs();
        backOff.reset();
      } catch (error) {
        signal.throwIfAborted();
        if (codeOf(error) === "NotFound") closed = true;
        if (closed) break;
        if (messageOf(error) !== lastProblem)
          logger.error(`Cannot ${step.kind} the pod; retrying`, error, { pod: key });
        lastProblem = messageOf(error);
        await sleep(clock, Math.max(backOff.nextMs(), retryAfterMs(error)), signal);
      }
    }
    // In the same turn as the last look, so that nothing submitted can fall in between.
    busy = false;
  }

  function kick(): void {
    if (busy) wakeup.wake();
    if (busy || !nextStep()) return;
    busy = true;
    tasks.spawn(async (signal) => {
      const own = createScope(signal);
      scope = own;
      try {
        await drain(own.signal);
      } catch (error) {
        if (!own.signal.aborted) throw error;
      } finally {
        own.close();
      }
    });
  }

  adopt(target);
  return {
    uid,
    inApi: () => known.status,
    learn,
    seen(pod) {
      // A watch goes back only when the server itself has, as after a restore from backup.
      if (versionOf(pod) < watchedVersion) adopt(pod);
      else learn(pod);
      watchedVersion = versionOf(pod);
      kick();
    },
    submit(status, stage) {
      wanted = { status, stage };
      kick();
    },
    close() {
      closed = true;
      scope?.cancel();
    },
  };
}
