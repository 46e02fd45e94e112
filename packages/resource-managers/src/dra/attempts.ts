import { createBackOff, createTasks, messageOf, type BackOff, type Service } from "@kubelet-ts/base";
import type { PodUid, Wait } from "@kubelet-ts/kube-model";
import type { ClaimContext } from "./options.ts";

type Kind = "prepare" | "unprepare";

/** Runs one piece of work at a time for each pod, and spaces out what fails. */
export interface Attempts extends Service {
  /** Starts the work unless some is under way or it is too soon, and says what the pod waits for. */
  start(uid: PodUid, kind: Kind, work: (signal: AbortSignal) => Promise<void>): Wait;
  /** What the pod waits for, if work is under way. */
  underWay(uid: PodUid): Wait | undefined;
  /** Every pod that has failed may try again at once. */
  hurry(): void;
  forget(uid: PodUid): void;
}

interface Attempt {
  readonly kind: Kind;
  readonly backOff: BackOff;
  wait: Wait;
  isRunning: boolean;
  retryAtMs: number;
}

const WORKING: Record<Kind, Wait> = {
  prepare: { reason: "PreparingDynamicResources", message: "its resource claims are being prepared" },
  unprepare: { reason: "UnpreparingDynamicResources", message: "its resource claims are being unprepared" },
};
export const FAILED: Record<Kind, string> = {
  prepare: "FailedPrepareDynamicResources",
  unprepare: "FailedUnprepareDynamicResources",
};

export function createAttempts({ clock, logger, onOperation, wake }: ClaimContext): Attempts {
  const attempts = new Map<PodUid, Attempt>();
  const tasks = createTasks();
  let hurries = 0;

  async function perform(uid: PodUid, attempt: Attempt, work: () => Promise<void>, signal: AbortSignal): Promise<void> {
    const { kind } = attempt;
    const [startedAtMs, hurriesBefore] = [clock.monotonicMs(), hurries];
    let failed = false;
    try {
      await work();
      attempts.delete(uid);
    } catch (error) {
      signal.throwIfAborted();
      failed = true;
      logger.error(`Cannot ${kind} a pod's resource claims`, error, { uid });
      attempt.wait = { reason: FAILED[kind], message: messageOf(error) };
      // A driver that came during the attempt may be the one that was missed.
      attempt.retryAtMs = clock.monotonicMs() + (hurries === hurriesBefore ? attempt.backOff.nextMs() : 0);
      attempt.isRunning = false;
    }
    onOperation({ kind, failed, durationMs: clock.monotonicMs() - startedAtMs });
    wake(uid);
  }

  function attemptAt(uid: PodUid, kind: Kind): Attempt {
    const known = attempts.get(uid);
    if (known?.isRunning || known?.kind === kind) return known;
    const backOff = createBackOff({ initialMs: 500, maxMs: 30_000 });
    const attempt = { kind, backOff, wait: WORKING[kind], isRunning: false, retryAtMs: -Infinity };
    attempts.set(uid, attempt);
    return attempt;
  }

  return {
    run: tasks.run,
    start(uid, kind, work) {
      const attempt = attemptAt(uid, kind);
      if (attempt.isRunning) return attempt.wait;
      if (clock.monotonicMs() < attempt.retryAtMs) return { ...attempt.wait, retryAtMs: attempt.retryAtMs };
      attempt.isRunning = true;
      tasks.spawn((signal) => perform(uid, attempt, () => work(signal), signal));
      return attempt.wait;
    },
    underWay: (uid) => (attempts.get(uid)?.isRunning ? attempts.get(uid)?.wait : undefined),
    hurry() {
      hurries++;
      for (const [uid, attempt] of attempts) {
        attempt.retryAtMs = -Infinity;
        wake(uid);
      }
    },
    forget: (uid) => void attempts.delete(uid),
  };
}
