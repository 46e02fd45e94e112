import { isSidecar, podKey, type Pod } from "@kubelet-ts/kube-model";
import { implement, type GrpcService } from "@kubelet-ts/plugins";
import { PodResourcesLister } from "@kubelet-ts/plugins/pod-resources";
import { PodResourcesLister as AlphaLister } from "@kubelet-ts/plugins/pod-resources-v1alpha1";
import type { PodResourcesRequest } from "../observer.ts";
import type { Holdings } from "../provider.ts";
import type { ResourceManagers } from "../resource-managers.ts";
import type { NumaNodes } from "../topology/hints.ts";

export interface PodResourcesOptions {
  managers: Pick<ResourceManagers, "holdings" | "allocatable">;
  /** Those that are admitted and have not stopped. */
  pods: () => readonly Pod[];
  onRequest?: (request: PodResourcesRequest) => void;
}

const topologyOf = (nodes: NumaNodes): object | undefined =>
  nodes.length > 0 ? { nodes: nodes.map((id) => ({ ID: BigInt(id) })) } : undefined;

function hardwareOf({ cpus, memory, devices }: Required<Holdings>): object {
  return {
    cpuIds: cpus.map(BigInt),
    memory: memory.map(({ resource, bytes, nodes }) => ({
      memoryType: resource,
      size: BigInt(bytes),
      topology: topologyOf(nodes),
    })),
    devices: devices.map(({ resource, ids, nodes }) => ({
      resourceName: resource,
      deviceIds: [...ids],
      topology: topologyOf(nodes),
    })),
  };
}

function claimsOf({ claims }: Required<Holdings>): object[] {
  return claims.map(({ name, namespace, devices }) => ({
    claimName: name,
    claimNamespace: namespace,
    claimResources: devices.map((device) => ({
      driverName: device.driver,
      poolName: device.pool,
      deviceName: device.name,
      cdiDevices: device.cdiDevices.map((cdiName) => ({ name: cdiName })),
    })),
  }));
}

/** One service for each version of the API. */
export function podResourcesServices({ managers, pods, onRequest }: PodResourcesOptions): GrpcService[] {
  function describe(pod: Pod): object {
    const sidecars = pod.spec.initContainers?.filter((container) => isSidecar(pod, container)) ?? [];
    const containers = [...sidecars, ...pod.spec.containers].map((container) => {
      const holdings = managers.holdings(pod, container);
      return { name: container.name, ...hardwareOf(holdings), dynamicResources: claimsOf(holdings) };
    });
    return { name: pod.metadata.name, namespace: pod.metadata.namespace, containers };
  }

  /** The older version's messages have a part of the same fields, and leave out the rest. */
  function list(version: PodResourcesRequest["version"]): object {
    onRequest?.({ version, method: "list", failed: false });
    return { podResources: pods().map(describe) };
  }

  const current = implement(PodResourcesLister, {
    list: () => list("v1"),
    getAllocatableResources() {
      onRequest?.({ version: "v1", method: "get_allocatable", failed: false });
      return hardwareOf(managers.allocatable());
    },
    get({ podName, podNamespace }) {
      const pod = pods().find((each) => podKey(each) === `${podNamespace}/${podName}`);
      onRequest?.({ version: "v1", method: "get", failed: !pod });
      if (!pod) throw new Error(`pod ${podName} in namespace ${podNamespace} not found`);
      return { podResources: describe(pod) };
    },
  });
  return [current, implement(AlphaLister, { list: () => list("v1alpha1") })];
}
