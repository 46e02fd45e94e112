import type { World } from "../world/world.ts";

export const CHECKS = [
  "runs-once",
  "finished-stays-finished",
  "phase-is-final",
  "restarts-never-fall",
  "nothing-pulled-away",
  "removed-only-when-unwanted",
  "cpus-exclusive",
  "devices-exclusive",
  "ports-exclusive",
  "converges",
  "nothing-left-over",
  "agent-stays-up",
] as const;

export type CheckName = (typeof CHECKS)[number];

/** Follows the fakes through a whole run. It never sees the agent. */
export type Invariant = (world: World, fail: (message: string) => void) => void;
