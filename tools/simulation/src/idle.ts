import { bootAgent, type Footprint } from "./agent.ts";
import { createDice } from "./dice.ts";
import { createFaults } from "./faults/faults.ts";
import { createCsiDriver } from "./world/csi-driver.ts";
import { createDevicePlugin } from "./world/device-plugin.ts";
import type { Profile } from "./world/profile.ts";
import { createWorld } from "./world/world.ts";

/** By then the start is over, and none of the agent's periods has just come round. */
const SETTLED_MS = 47_123;
const measured = new Map<string, Footprint>();

async function measure(profile: Profile): Promise<Footprint> {
  const world = createWorld(0, profile);
  const random = createDice(0, "idle");
  const faults = createFaults(random, world.journal);
  faults.stop();
  for (const plugin of [createCsiDriver(world), createDevicePlugin(world)]) plugin.start();
  const onFailure = (message: string): never => {
    throw new Error(`with no pod and no fault, ${message}`);
  };
  const agent = bootAgent(world, { faults, random, onFailure });
  await world.clock.advance(SETTLED_MS);
  const footprint = agent.footprint();
  agent.stop();
  await world.clock.drive(agent.ended);
  return footprint;
}

/** What an agent holds that has never had a pod or met a fault. One that has had both must come back to this. */
export async function idleFootprint(profile: Profile): Promise<Footprint> {
  const key = JSON.stringify(profile);
  const footprint = measured.get(key) ?? (await measure(profile));
  measured.set(key, footprint);
  return footprint;
}
