import type { ContainerGrant } from "@kubelet-ts/kube-model";
import type { ContainerAllocateResponse } from "@kubelet-ts/plugins/device-plugin";
import type { NumaNodes } from "../topology/hints.ts";

export interface Device {
  readonly id: string;
  /** Empty if the plugin does not say. */
  readonly nodes: NumaNodes;
}

/** The devices of one resource that one container has. */
export interface Allotment {
  readonly container: string;
  readonly resource: string;
  devices: readonly Device[];
  /** The plugin's answer to `Allocate`. Until it has come, the devices are only set aside. */
  response?: ContainerAllocateResponse;
  /** It was read at the start, and the pod has not been admitted since. */
  inherited?: boolean;
}

export const idsOf = (devices: readonly Device[]): string[] => devices.map(({ id }) => id);

export function without(devices: readonly Device[], others: readonly Device[]): Device[] {
  const excluded = new Set(idsOf(others));
  return devices.filter(({ id }) => !excluded.has(id));
}

export function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

export const distinct = (devices: readonly Device[]): Device[] => firstOfEach(devices, ({ id }) => id);

/** Where two plugins want the same variable or path, the first has it. */
export function grantOf(allotments: readonly Allotment[]): ContainerGrant {
  const responses = allotments.flatMap(({ response }) => response ?? []);
  const merged = (field: "envs" | "annotations"): Record<string, string> =>
    Object.fromEntries(responses.toReversed().flatMap((response) => Object.entries(response[field])));
  const mounts = responses.flatMap((response) => response.mounts);
  const devices = responses.flatMap((response) => response.devices);
  return {
    environment: merged("envs"),
    annotations: merged("annotations"),
    mounts: firstOfEach(mounts, ({ containerPath }) => containerPath),
    devices: firstOfEach(devices, ({ containerPath }) => containerPath).map(
      ({ hostPath, containerPath, permissions }) => ({ hostPath, containerPath, permissions }),
    ),
    cdiDevices: [...new Set(responses.flatMap(({ cdiDevices }) => cdiDevices.map(({ name }) => name)))],
  };
}
