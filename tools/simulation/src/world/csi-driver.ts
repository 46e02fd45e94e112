import {
  persistentVolumeClaims,
  persistentVolumes,
  nodes,
  type ApiObject,
  type Resource,
} from "@kubelet-ts/kube-client";
import { createHash } from "node:crypto";
import { GrpcError, implement } from "@kubelet-ts/plugins";
import { Node, NodeServiceCapability_RPC_Type as Capability } from "@kubelet-ts/plugins/csi";
import { servePlugin } from "@kubelet-ts/plugins/testing";
import type { Plugin } from "./plugin.ts";
import { NODE_NAME } from "./profile.ts";
import type { World } from "./world.ts";

export const CSI_DRIVER = "disks.example.com";
/** Each is the name of a claim, of its PersistentVolume and of the disk. */
export const CLAIMS = ["disk-a", "disk-b"] as const;
/** Where the driver keeps each disk's content. */
export const DISKS = "/srv/disks";
/** Every disk has this file from the start, and must keep it. */
export const DATA_FILE = "data";

const storageResource = (kind: string): Resource<ApiObject & { spec?: object; status?: object }> => ({
  apiVersion: "storage.k8s.io/v1",
  kind,
  plural: `${kind.toLowerCase()}s`,
});

/** What the provisioner and the attach controller would have done. The disks stay attached. */
function provision({ api, host, clock }: World): void {
  api.create(storageResource("CSIDriver"), {
    metadata: { name: CSI_DRIVER },
    spec: { attachRequired: true, volumeLifecycleModes: ["Persistent", "Ephemeral"] },
  });
  for (const name of CLAIMS) {
    host.put(`${DISKS}/${name}/${DATA_FILE}`, name);
    const claimRef = { namespace: "default", name, uid: `claim-${name}` };
    api.create(persistentVolumeClaims, { metadata: claimRef, spec: { volumeName: name }, status: { phase: "Bound" } });
    api.create(persistentVolumes, {
      metadata: { name },
      spec: { claimRef, accessModes: ["ReadWriteOnce"], csi: { driver: CSI_DRIVER, volumeHandle: name } },
    });
    const attachment = `csi-${createHash("sha256").update(`${name}${CSI_DRIVER}${NODE_NAME}`).digest("hex")}`;
    api.create(storageResource("VolumeAttachment"), { metadata: { name: attachment }, status: { attached: true } });
  }
  const volumesAttached = CLAIMS.map((name) => ({ name: `kubernetes.io/csi/${CSI_DRIVER}^${name}`, devicePath: "" }));
  api.onRevision(({ plural, before }) => {
    if (plural !== nodes.plural || before) return;
    clock.after(100, () => api.patch(nodes, { name: NODE_NAME }, { status: { volumesAttached } }));
  });
}

/** A node plugin that binds folders of the host. Its calls are idempotent, and it keeps no state but the mounts. */
export function createCsiDriver(world: World): Plugin {
  const { host, grpc, layout, hostCalls } = world;
  const { mounts } = host.now;
  const socketPath = `${layout.rootDir}/plugins_registry/${CSI_DRIVER}.sock`;
  const isMounted = (path: string): boolean => mounts.list().some(({ target }) => target === path);

  function unmount(path: string): void {
    if (!isMounted(path)) return;
    hostCalls.notify({ operation: "unmount", path });
    mounts.unmount(path);
  }

  const service = implement(Node, {
    nodeGetInfo: () => ({ nodeId: NODE_NAME }),
    nodeGetCapabilities: () => ({
      capabilities: [{ type: { case: "rpc" as const, value: { type: Capability.STAGE_UNSTAGE_VOLUME } } }],
    }),
    nodeStageVolume({ volumeId, stagingTargetPath: target }) {
      if (!isMounted(target)) mounts.bind({ source: `${DISKS}/${volumeId}`, target });
      return {};
    },
    nodePublishVolume({ volumeId, stagingTargetPath: source, targetPath: target }) {
      if (isMounted(target)) return {};
      if (source && !isMounted(source)) throw new GrpcError("FailedPrecondition", `${volumeId} is not staged`);
      host.now.makeDir(target);
      if (source) mounts.bind({ source, target });
      else mounts.mount({ source: "tmpfs", target, type: "tmpfs" });
      return {};
    },
    nodeUnpublishVolume({ targetPath }) {
      unmount(targetPath);
      host.now.remove(targetPath);
      return {};
    },
    nodeUnstageVolume({ volumeId, stagingTargetPath }) {
      // A real driver would now close the device, and so pull it from under every pod that has it.
      const binds = mounts.list().filter(({ root }) => root === `${DISKS}/${volumeId}`);
      for (const { target } of binds) hostCalls.notify({ operation: "unmount", path: target });
      unmount(stagingTargetPath);
      return {};
    },
  });

  provision(world);
  host.now.makeDir(`${layout.rootDir}/plugins_registry`);
  return {
    name: "the CSI driver",
    start: () =>
      void servePlugin(grpc, {
        socketPath,
        type: "CSIPlugin",
        name: CSI_DRIVER,
        versions: ["1.0.0"],
        services: [service],
      }),
    kill: () => grpc.kill(socketPath),
  };
}
