import { messageOf } from "@kubelet-ts/base";
import type { Bug, Footprint } from "./agent.ts";
import type { CheckName } from "./checks/check.ts";
import { createConvergenceCheck } from "./checks/convergence.ts";
import { INVARIANTS } from "./checks/invariants.ts";
import { excess, leftovers, lostData } from "./checks/leftovers.ts";
import { createDice } from "./dice.ts";
import { injectRefusals } from "./faults/api.ts";
import { createFaults, type Fault } from "./faults/faults.ts";
import { createIncidents } from "./faults/incidents.ts";
import { idleFootprint } from "./idle.ts";
import { supervise } from "./supervisor.ts";
import { greedyPodSpec } from "./workload/pods.ts";
import { createUsers } from "./workload/users.ts";
import { createCsiDriver } from "./world/csi-driver.ts";
import { createDevicePlugin } from "./world/device-plugin.ts";
import { chooseProfile } from "./world/profile.ts";
import { createWorld } from "./world/world.ts";

export interface SimulationOptions {
  readonly bug?: Bug;
  /** Gets every call, fault, write to a pod and log line. Reading along changes nothing. */
  readonly trace?: (line: string) => void;
}

export interface Violation {
  readonly check: CheckName;
  readonly message: string;
  readonly atMs: number;
}

export interface Outcome {
  readonly seed: number;
  /** The first of each check. A run ends soon after any. */
  readonly violations: readonly Violation[];
  readonly fired: ReadonlyMap<Fault, number>;
  readonly digest: string;
  readonly virtualMs: number;
}

const STEPS = 14;
/** Longer than any back-off, safety net or sweep of the agent. */
const PATIENCE_MS = 15 * 60_000;
/** Longer than the profile's transition period and one look at the disk. */
const PRESSURE_LINGERS_MS = 30_000;
const NOTHING: Footprint = { timers: 0, "file watches": 0, "API watches": 0, connections: 0 };

/** One life of a node: a storm of work and faults, calm, and the deletion of every pod. */
export async function simulate(seed: number, { bug, trace }: SimulationOptions = {}): Promise<Outcome> {
  const dice = createDice(seed, "workload");
  const profile = chooseProfile(dice);
  const idle = await idleFootprint(profile);
  const world = createWorld(seed, profile, trace);
  const { clock, journal } = world;
  const violations: Violation[] = [];

  function fail(check: CheckName, message: string): void {
    if (violations.some((earlier) => earlier.check === check)) return;
    journal.note(`VIOLATION ${check}: ${message}`);
    violations.push({ check, message, atMs: clock.monotonicMs() });
  }

  /** Waits until nothing is amiss, looking less and less often. */
  async function expectSoon(check: CheckName, whatIsAmiss: () => string | undefined): Promise<void> {
    const sinceMs = clock.monotonicMs();
    for (let amiss = whatIsAmiss(); amiss && violations.length === 0; amiss = whatIsAmiss()) {
      const waitedMs = clock.monotonicMs() - sinceMs;
      if (waitedMs > PATIENCE_MS) return fail(check, amiss);
      await clock.advance(Math.min(500 + waitedMs / 4, 15_000));
    }
  }

  const faults = createFaults(createDice(seed, "faults"), journal);
  injectRefusals(world, faults);
  for (const [name, follow] of INVARIANTS) follow(world, (message) => fail(name, message));
  const differenceFrom = createConvergenceCheck(world);
  const users = createUsers(world, dice);
  const plugins = [createCsiDriver(world), createDevicePlugin(world)];
  for (const plugin of plugins) plugin.start();
  const onFailure = (message: string): void => fail("agent-stays-up", message);
  const onRejection = (error: unknown): void => onFailure(`unhandled rejection: ${messageOf(error)}`);
  process.on("unhandledRejection", onRejection);
  const supervisor = supervise(world, { faults, random: createDice(seed, "agent"), bug, log: world.trace, onFailure });
  const incidents = createIncidents(world, faults, plugins, () => (supervisor.agent().kill() ? "" : undefined));

  // A node that is hit from its first call is slow to offer its devices, so most seeds let it come up first.
  if (dice.chance(0.7)) await clock.advance(2000);
  faults.start();
  for (let step = 0; step < STEPS && violations.length === 0; step++) {
    users.act();
    await clock.advance(dice.pick([0, 5, 100, 1000, 3000]));
    incidents.roll();
    await clock.advance(dice.pick([0, 5, 100, 1000, 3000, 8000]));
  }
  faults.stop();
  incidents.mend();

  const diskWasFull = faults.fired.has("disk: full");
  await expectSoon("converges", () => differenceFrom({ staticPods: users.staticPods(), diskWasFull }));
  const firstLeftover = (): string | undefined => leftovers(world).next().value as string | undefined;
  users.deleteEverything();
  await expectSoon("nothing-left-over", firstLeftover);

  // The Node may not say so yet, if a request of the agent's is still timing out.
  if (diskWasFull) await clock.advance(PRESSURE_LINGERS_MS);
  const greedy = users.createPod("greedy", greedyPodSpec());
  await expectSoon("nothing-left-over", () =>
    world.processes.runsOf(greedy).length > 0
      ? undefined
      : "a reservation: a pod that needs the whole node does not start",
  );
  users.deleteEverything();
  await expectSoon("nothing-left-over", () => firstLeftover() ?? excess(supervisor.agent().footprint(), idle));
  const lost = lostData(world);
  if (lost) fail("nothing-pulled-away", lost);

  supervisor.stop();
  await expectSoon("nothing-left-over", () =>
    supervisor.hasStopped() ? excess(supervisor.agent().footprint(), NOTHING) : "the agent itself, which does not stop",
  );
  await clock.advance(0);
  process.off("unhandledRejection", onRejection);
  return { seed, violations, fired: faults.fired, digest: journal.digest(), virtualMs: clock.monotonicMs() };
}
