import type { ContainerGrant } from "@kubelet-ts/kube-model";
import type { Holdings } from "./provider.ts";

export function mergeGrants(grants: readonly ContainerGrant[]): ContainerGrant {
  return grants.reduce(
    (all, next) => ({
      cpus: next.cpus ?? all.cpus,
      memoryNodes: next.memoryNodes ?? all.memoryNodes,
      environment: { ...all.environment, ...next.environment },
      annotations: { ...all.annotations, ...next.annotations },
      mounts: [...(all.mounts ?? []), ...(next.mounts ?? [])],
      devices: [...(all.devices ?? []), ...(next.devices ?? [])],
      cdiDevices: [...(all.cdiDevices ?? []), ...(next.cdiDevices ?? [])],
    }),
    {},
  );
}

export function mergeHoldings(parts: readonly Holdings[]): Required<Holdings> {
  return {
    cpus: parts.flatMap(({ cpus = [] }) => cpus),
    memory: parts.flatMap(({ memory = [] }) => memory),
    devices: parts.flatMap(({ devices = [] }) => devices),
    claims: parts.flatMap(({ claims = [] }) => claims),
  };
}
