import { sleep, type Clock } from "@kubelet-ts/base";
import type { Probe } from "@kubelet-ts/kube-model";
import type { Outcome, ProbeType } from "./outcome.ts";
import { delayEndMs, earlyGapMs, firstReadinessMs, minGapMs, nextPeriodMs, onGrid, periodMsOf } from "./schedule.ts";

export interface ProbeLoop {
  readonly type: ProbeType;
  readonly probe: Probe;
  /** The container's start, on the monotonic clock. */
  readonly startedAtMs: number;
  readonly clock: Clock;
  allowsEarlyTries(): boolean;
  /** What is believed of the probe now. */
  isPassing(): boolean;
  check(signal: AbortSignal): Promise<Outcome>;
  /** Hears of every try that counts. */
  report(outcome: Outcome, durationMs: number, isEarly: boolean): void;
  /** Hears whenever a run of equal outcomes is as long as its threshold, or longer. */
  conclude(passing: boolean): void;
}

/** Runs one probe of one container until the signal aborts. It is a single loop, so tries never overlap. */
export async function runProbeLoop(loop: ProbeLoop, signal: AbortSignal): Promise<never> {
  const { type, probe, startedAtMs, clock } = loop;
  const beganAtMs = Math.max(clock.monotonicMs(), delayEndMs(probe, startedAtMs));
  const firstDue = type === "readiness" && !loop.isPassing() ? firstReadinessMs : nextPeriodMs;
  let dueMs = firstDue(probe, startedAtMs, clock.monotonicMs());
  let earlyAtMs = beganAtMs;
  let streak = { passed: false, length: 0 };

  for (;;) {
    if (loop.isPassing()) earlyAtMs = Infinity;
    const isEarly = earlyAtMs + minGapMs(probe) <= dueMs && loop.allowsEarlyTries();
    const waitMs = (isEarly ? earlyAtMs : onGrid(dueMs)) - clock.monotonicMs();
    if (waitMs > 0) await sleep(clock, waitMs, signal);
    signal.throwIfAborted();

    const triedAtMs = clock.monotonicMs();
    const outcome = await loop.check(signal);
    signal.throwIfAborted();
    const nowMs = clock.monotonicMs();
    const passed = outcome.kind === "passed";
    earlyAtMs = passed ? Infinity : Math.max(earlyAtMs, nowMs + earlyGapMs(probe, nowMs - beganAtMs));
    if (isEarly && !passed) continue;

    // Periods that were missed are not made up for.
    const isOnTime = !isEarly && triedAtMs - onGrid(dueMs) < periodMsOf(probe) / 2;
    dueMs = (isOnTime ? dueMs : triedAtMs) + periodMsOf(probe);
    loop.report(outcome, nowMs - triedAtMs, isEarly);
    if (outcome.kind === "errored") continue;
    streak = { passed, length: passed === streak.passed ? streak.length + 1 : 1 };
    if (streak.length >= (passed ? probe.successThreshold || 1 : probe.failureThreshold || 3)) loop.conclude(passed);
  }
}
