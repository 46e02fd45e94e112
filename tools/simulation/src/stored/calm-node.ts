import { configMaps, secrets } from "@kubelet-ts/kube-client";
import { bootAgent, type Agent } from "../agent.ts";
import { createDice } from "../dice.ts";
import { createFaults } from "../faults/faults.ts";
import { CONFIG_MAP, SECRET } from "../workload/pods.ts";
import { createCsiDriver } from "../world/csi-driver.ts";
import { createDevicePlugin } from "../world/device-plugin.ts";
import { createWorld, type World } from "../world/world.ts";

export interface CalmNode {
  readonly world: World;
  /** The agent's warnings and errors. */
  readonly complaints: readonly string[];
  boot(): Agent;
}

/** A node with both plugins, on which no fault fires. */
export function createCalmNode(): CalmNode {
  const world = createWorld(0, { cgroupVersion: 2, events: "stream", cpuPolicy: "static" });
  const { api, cri, journal } = world;
  const random = createDice(0, "stored");
  const faults = createFaults(random, journal);
  const complaints: string[] = [];
  faults.stop();
  cri.set({ behaviour: () => ({}) });
  api.create(configMaps, { metadata: { namespace: "default", name: CONFIG_MAP }, data: { key: "value" } });
  api.create(secrets, { metadata: { namespace: "default", name: SECRET }, data: { key: btoa("example") } });
  for (const plugin of [createCsiDriver(world), createDevicePlugin(world)]) plugin.start();
  const onComplaint = (message: string): void => void complaints.push(message);
  return { world, complaints, boot: () => bootAgent(world, { faults, random, onComplaint, onFailure: onComplaint }) };
}
