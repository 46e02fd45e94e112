import { runTogether } from "@kubelet-ts/base";
import { persistentVolumeClaims, persistentVolumes } from "@kubelet-ts/kube-client";
import { createVolumeManager, type VolumeManager } from "@kubelet-ts/volume-manager";
import { createCsiNode } from "@kubelet-ts/volume-manager/csi-node";
import type { ApiParts } from "./wire-api.ts";
import type { NodeParts } from "./wire-node.ts";
import type { Wiring } from "./wiring.ts";

export function wireVolumes(wiring: Wiring, api: ApiParts | undefined, node: NodeParts): VolumeManager {
  const { config, ports, observers, plugins } = wiring;
  const common = wiring.common("volume-manager");
  const volumes = createVolumeManager({
    ...common,
    ...observers.volumeManager,
    allocatable: node.status.allocatable,
    imageVolumes: config.features.ImageVolume,
    objects: api?.objects,
    node: api?.ownNode.node,
    claims: api && {
      claim: (namespace, name, signal) => api.client.get(persistentVolumeClaims, { namespace, name }, { signal }),
      volume: (name, signal) => api.client.get(persistentVolumes, { name }, { signal }),
      node: node.status.current,
    },
    csi: api && {
      ...observers.csi,
      load: ports.loadCsi,
      nodeName: common.nodeName,
      client: api.client,
      grpc: ports.grpc,
    },
  });
  volumes.inUse.onChange(node.volumesInUse.set);
  plugins.handle("CSIPlugin", volumes.registerCsiDriver);
  if (!api) return volumes;
  return {
    ...volumes,
    ...runTogether(volumes, createCsiNode({ ...common, client: api.client, node: api.ownNode.node })),
  };
}
