import type { Clock } from "@kubelet-ts/base";
import { isAfter, type Change, type Phase, type Sighting } from "./inventory.ts";

/** Judges the event stream by whether it tells what the lists find. */
export interface StreamAudit {
  /** A list found a change first. Its event may still be on the way. */
  expect(change: Change): void;
  delivered(sighting: Sighting): void;
  /** A stream that has ended owes nothing. */
  forgive(): void;
  /** Counts the events that are overdue as missed, and returns them. */
  collectMissed(): Sighting[];
  /** When the next expected event is overdue, on the monotonic clock. */
  nextDueMs(): number;
  isTrusted(): boolean;
}

const IN_FLIGHT_MS = 2000;
/** After a miss, trust returns with this long of no other, once some events have come through. */
const PROBATION_MS = 30_000;
const PROBATION_EVENTS = 3;
/** A node where nothing happens offers no such proof, and must not pay for one miss for ever. */
const QUIET_PROBATION_MS = 300_000;

/** A sound runtime sends no event for a failed start, a half-made sandbox, or a state that it has lost track of. */
function deservesEvent({ before, phase, isSandbox }: Change): boolean {
  if (before === "unknown" || phase === "unknown") return false;
  return phase !== "exited" || before === "running" || (before === undefined && !isSandbox);
}

export function createStreamAudit(clock: Clock): StreamAudit {
  let expected: { change: Change; dueMs: number }[] = [];
  let missedAtMs = -Infinity;
  let deliveredSinceMiss = 0;

  const tells = (phase: Phase, change: Change): boolean => !isAfter(change.phase, phase);

  return {
    expect(change) {
      if (deservesEvent(change)) expected.push({ change, dueMs: clock.monotonicMs() + IN_FLIGHT_MS });
    },
    delivered({ id, phase }) {
      deliveredSinceMiss += 1;
      expected = expected.filter(({ change }) => change.id !== id || !tells(phase, change));
    },
    forgive() {
      expected = [];
    },
    collectMissed() {
      const nowMs = clock.monotonicMs();
      const missed = expected.splice(0, expected.findLastIndex(({ dueMs }) => dueMs <= nowMs) + 1);
      if (missed.length > 0) {
        missedAtMs = nowMs;
        deliveredSinceMiss = 0;
      }
      return missed.map(({ change }) => change);
    },
    nextDueMs: () => expected[0]?.dueMs ?? Infinity,
    isTrusted() {
      const probationMs = deliveredSinceMiss >= PROBATION_EVENTS ? PROBATION_MS : QUIET_PROBATION_MS;
      return clock.monotonicMs() - missedAtMs >= probationMs;
    },
  };
}
