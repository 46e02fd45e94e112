import { FAULTS, type Fault } from "./faults/faults.ts";
import type { Outcome } from "./simulate.ts";

/** The sum of many seeds. */
export interface Report {
  add(outcome: Outcome): void;
  failedSeeds(): readonly number[];
  neverFired(): Fault[];
  format(): string;
}

export function describeFailure({ seed, violations }: Outcome): string {
  const lines = violations.map(
    ({ check, message, atMs }) => `seed ${seed} fails ${check} at ${atMs / 1000} s: ${message}`,
  );
  return [...lines, `  replay it with: ./dev simulate --seed ${seed} --trace`].join("\n");
}

export function createReport(): Report {
  const fired = new Map<Fault, number>(FAULTS.map((fault) => [fault, 0]));
  const failed: number[] = [];
  let seeds = 0;
  let virtualMs = 0;
  return {
    add(outcome) {
      seeds += 1;
      virtualMs += outcome.virtualMs;
      if (outcome.violations.length > 0) failed.push(outcome.seed);
      for (const [fault, count] of outcome.fired) fired.set(fault, (fired.get(fault) ?? 0) + count);
    },
    failedSeeds: () => failed,
    neverFired: () => FAULTS.filter((fault) => fired.get(fault) === 0),
    format: () =>
      [
        ...[...fired].map(([fault, count]) => `${String(count).padStart(8)}  ${fault}`),
        `${seeds - failed.length} of ${seeds} seeds passed, in ${Math.round(virtualMs / 60_000)} virtual minutes`,
      ].join("\n"),
  };
}
