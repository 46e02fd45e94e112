import { untilAborted } from "@kubelet-ts/base";
import { facts, until } from "@kubelet-ts/dev/cluster";
import { nodes } from "@kubelet-ts/kube-client";
import { implement, systemGrpc } from "@kubelet-ts/plugins";
import { Node } from "@kubelet-ts/plugins/csi";
import { DevicePlugin } from "@kubelet-ts/plugins/device-plugin";
import { servePlugin } from "@kubelet-ts/plugins/testing";
import { api } from "./api.ts";

const REGISTRY = "/var/lib/kubelet/plugins_registry";
const DRIVER = "disks.bench.test";
const RESOURCE = "bench.test/gpu";

/** Registers a CSI driver and a device plugin that no pod uses, and waits until the Node shows both. */
export async function registerPlugins(): Promise<void> {
  const disks = implement(Node, { nodeGetInfo: () => ({ nodeId: facts.nodeName }), nodeGetCapabilities: () => ({}) });
  const gpus = implement(DevicePlugin, {
    getDevicePluginOptions: () => ({}),
    async *listAndWatch(_, signal) {
      yield { devices: [{ ID: "0", health: "Healthy" }] };
      await untilAborted(signal);
    },
  });
  await servePlugin(systemGrpc, {
    socketPath: `${REGISTRY}/disks.sock`,
    type: "CSIPlugin",
    name: DRIVER,
    versions: ["1.0.0"],
    services: [disks],
  });
  await servePlugin(systemGrpc, {
    socketPath: `${REGISTRY}/gpus.sock`,
    type: "DevicePlugin",
    name: RESOURCE,
    versions: ["v1beta1"],
    services: [gpus],
  });
  await until("the Node to show both plugins", async () => {
    const node = await api.get(nodes, { name: facts.nodeName });
    return (
      node?.status?.capacity?.[RESOURCE] === "1" &&
      node.metadata?.annotations?.["csi.volume.kubernetes.io/nodeid"]?.includes(DRIVER)
    );
  });
}
