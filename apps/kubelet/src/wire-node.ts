import { runTogether, type Service, type Watched } from "@kubelet-ts/base";
import { createCgroups, type Cgroups } from "@kubelet-ts/cgroups";
import { kubeletVersion } from "@kubelet-ts/config";
import {
  createNodeStatus,
  createRuntimeMonitor,
  inspectMachine,
  type NodeReporter,
  type Pressure,
  type RuntimeMonitor,
} from "@kubelet-ts/node-status";
import type { ApiParts } from "./wire-api.ts";
import type { Wiring } from "./wiring.ts";

export interface NodeParts extends Service {
  readonly runtime: RuntimeMonitor;
  readonly status: NodeReporter;
  readonly cgroups: Cgroups;
}

export async function wireNode(
  { config, ports, observers, common }: Wiring,
  api: ApiParts | undefined,
  pressure: Watched<readonly Pressure[]>,
  signal: AbortSignal,
): Promise<NodeParts> {
  const { kubeReserved, systemReserved } = config;
  const addressing = {
    ...common("node-status"),
    nodeIps: config.nodeIP.split(",").filter(Boolean),
    externalCloudProvider: config.cloudProvider === "external",
  };
  const machine = await inspectMachine(
    {
      ...addressing,
      kubeReserved,
      systemReserved,
      maxPods: config.maxPods,
      podsPerCore: config.podsPerCore,
      evictionHard: config.allocatableIgnoresEviction ? undefined : config.evictionHard,
      storageDir: config.localStorageCapacityIsolation ? config.rootDir : undefined,
    },
    signal,
  );
  const runtime = createRuntimeMonitor({
    ...common("node-status"),
    runtime: ports.cri,
    endpoint: config.containerRuntimeEndpoint,
  });
  const status = createNodeStatus({
    ...addressing,
    machine,
    runtime,
    pressure,
    client: api?.client,
    heartbeatClient: api?.heartbeatClient,
    node: api?.ownNode.node,
    kubeletVersion: kubeletVersion(ports.version),
    register: config.registerNode,
    labels: config.nodeLabels,
    taints: config.registerWithTaints,
    providerId: config.providerID,
    port: config.port,
    controllerAttachDetach: config.enableControllerAttachDetach,
    maxImages: config.nodeStatusMaxImages,
    podCidr: config.podCIDR,
    updateFrequencyMs: config.nodeStatusUpdateFrequency,
    reportFrequencyMs: config.nodeStatusReportFrequency,
    leaseDurationSeconds: config.nodeLeaseDurationSeconds,
  });
  const cgroups = createCgroups({
    ...common("cgroups"),
    ...observers.cgroups,
    capacity: () => machine.capacity,
    reservations: config.enforceNodeAllocatable.includes("pods") ? [kubeReserved, systemReserved] : [],
    cgroupRoot: config.cgroupRoot,
    cgroupsPerQos: config.cgroupsPerQOS,
    cpuCfsQuota: config.cpuCFSQuota,
    cpuCfsQuotaPeriodMs: config.cpuCFSQuotaPeriod,
    podPidsLimit: config.podPidsLimit,
  });
  return { ...runTogether(runtime, status, cgroups), runtime, status, cgroups };
}
