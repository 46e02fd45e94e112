import type { CheckName, Invariant } from "./check.ts";
import { finishedStaysFinished, runsOnce } from "./containers.ts";
import { cpusExclusive, devicesExclusive, portsExclusive } from "./exclusive.ts";
import { nothingPulledAway, removedOnlyWhenUnwanted } from "./removals.ts";
import { phaseIsFinal, restartsNeverFall } from "./statuses.ts";

/** The checks that hold at every moment. */
export const INVARIANTS: ReadonlyMap<CheckName, Invariant> = new Map([
  ["runs-once", runsOnce],
  ["finished-stays-finished", finishedStaysFinished],
  ["phase-is-final", phaseIsFinal],
  ["restarts-never-fall", restartsNeverFall],
  ["nothing-pulled-away", nothingPulledAway],
  ["removed-only-when-unwanted", removedOnlyWhenUnwanted],
  ["cpus-exclusive", cpusExclusive],
  ["devices-exclusive", devicesExclusive],
  ["ports-exclusive", portsExclusive],
]);
