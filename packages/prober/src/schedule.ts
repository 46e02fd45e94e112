import type { Probe } from "@kubelet-ts/kube-model";

// Times here are on the monotonic clock.

/** Tries that count are run on this grid, since waking once for many of them costs far less than once for each. */
const GRID_MS = 250;
/** A readiness probe that counted any sooner would give almost every pod an `Unhealthy` event. */
const FIRST_READINESS_MS = 1000;
const MIN_EARLY_GAP_MS = 25;
const MIN_EXEC_GAP_MS = 1000;

export const periodMsOf = (probe: Probe): number => (probe.periodSeconds || 10) * 1000;

export function delayEndMs(probe: Probe, startedAtMs: number): number {
  return startedAtMs + (probe.initialDelaySeconds ?? 0) * 1000;
}

export function onGrid(timeMs: number): number {
  return Math.ceil(timeMs / GRID_MS) * GRID_MS;
}

/**
 * The next whole number of periods after the container's start, past the initial delay. So a slow starter has as long as
 * under the Go kubelet, and the probes of adopted containers stay spread out.
 */
export function nextPeriodMs(probe: Probe, startedAtMs: number, nowMs: number): number {
  const elapsedMs = Math.max(nowMs, delayEndMs(probe, startedAtMs)) - startedAtMs;
  return startedAtMs + (Math.floor(elapsedMs / periodMsOf(probe)) + 1) * periodMsOf(probe);
}

export function firstReadinessMs(probe: Probe, startedAtMs: number, nowMs: number): number {
  return Math.max(nowMs, delayEndMs(probe, startedAtMs), startedAtMs + FIRST_READINESS_MS);
}

/** How near an early try may come to any other. */
export const minGapMs = (probe: Probe): number => (probe.exec ? MIN_EXEC_GAP_MS : MIN_EARLY_GAP_MS);

/**
 * The pause before the next early try: a quarter of the wait so far, up to a second. After a minute it grows again, so
 * that a container which never passes soon costs no more than its period.
 */
export function earlyGapMs(probe: Probe, waitedMs: number): number {
  return Math.max(minGapMs(probe), Math.min(waitedMs / 4, 1000), waitedMs / 60);
}
