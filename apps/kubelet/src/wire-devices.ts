import { runTogether, type Service } from "@kubelet-ts/base";
import type { NodeStatusOptions } from "@kubelet-ts/node-status";
import {
  createDevicePlugins,
  createDynamicResources,
  isNewMachine,
  type ResourceProvider,
} from "@kubelet-ts/resource-managers";
import type { ApiParts } from "./wire-api.ts";
import type { Wiring } from "./wiring.ts";

export interface DeviceParts extends Service {
  readonly providers: readonly ResourceProvider[];
  readonly forNode: Pick<NodeStatusOptions, "devices" | "isNewMachine">;
  readonly healthChecks: Readonly<Record<string, () => string | undefined>>;
}

export async function wireDevices(
  { ports, observers, plugins, common }: Wiring,
  api: ApiParts | undefined,
): Promise<DeviceParts> {
  const { grpc, host, loadDevices, loadDra } = ports;
  const devices = createDevicePlugins({
    ...common("device-plugins"),
    ...observers.devices.devicePlugins,
    grpc,
    load: loadDevices,
  });
  const claims = createDynamicResources({
    ...common("dra"),
    ...observers.devices.dynamicResources,
    grpc,
    client: api?.client,
    load: loadDra,
  });
  plugins.handle("DevicePlugin", devices.register);
  plugins.handle("DRAPlugin", claims.register);
  observers.devices.attach({ sockets: plugins.sockets, claimsInUse: claims.inUse });
  return {
    ...runTogether(devices, claims),
    providers: [devices, claims],
    forNode: { devices: devices.capacity, isNewMachine: await isNewMachine(host) },
    healthChecks: { "device-plugin": devices.problem },
  };
}
