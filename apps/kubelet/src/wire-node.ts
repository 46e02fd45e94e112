import { createWatched, runTogether, type Service, type Watched, type WritableWatched } from "@kubelet-ts/base";
import type { CgroupsOptions } from "@kubelet-ts/cgroups";
import { kubeletVersion, type KubeletConfig } from "@kubelet-ts/config";
import {
  createNodeStatus,
  createRuntimeMonitor,
  inspectMachine,
  type CapacitySettings,
  type NodeReporter,
  type Pressure,
  type RuntimeMonitor,
} from "@kubelet-ts/node-status";
import type { ApiParts } from "./wire-api.ts";
import { wireCgroups, type CgroupParts } from "./wire-cgroups.ts";
import type { DeviceParts } from "./wire-devices.ts";
import type { Wiring } from "./wiring.ts";

export interface NodeParts extends Service, CgroupParts {
  readonly runtime: RuntimeMonitor;
  readonly status: NodeReporter;
  /** For the volume manager to set. */
  readonly volumesInUse: WritableWatched<readonly string[] | undefined>;
}

function withheld({ allocatableIgnoresEviction, evictionHard }: KubeletConfig): CapacitySettings["evictionHard"] {
  return allocatableIgnoresEviction ? undefined : evictionHard;
}

export async function wireNode(
  wiring: Wiring,
  api: ApiParts | undefined,
  pressure: Watched<readonly Pressure[]>,
  problems: Watched<readonly string[]>,
  { hasExclusiveCpus }: Pick<CgroupsOptions, "hasExclusiveCpus">,
  devices: DeviceParts["forNode"],
  signal: AbortSignal,
): Promise<NodeParts> {
  const { config, live, ports, common } = wiring;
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
      evictionHard: withheld(config),
      storageDir: config.localStorageCapacityIsolation ? config.rootDir : undefined,
    },
    signal,
  );
  const allocatable = createWatched(machine.allocatable);
  live.addVet(async (wanted) => void machine.allocatableWith(withheld(wanted)));
  live.onChange((inForce) => allocatable.set(machine.allocatableWith(withheld(inForce))));
  const runtime = createRuntimeMonitor({
    ...common("node-status"),
    runtime: ports.cri,
    endpoint: config.containerRuntimeEndpoint,
  });
  const volumesInUse = createWatched<readonly string[] | undefined>(undefined);
  const status = createNodeStatus({
    ...addressing,
    ...devices,
    machine,
    allocatable,
    runtime,
    pressure,
    problems,
    volumesInUse,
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
  const cgroupParts = await wireCgroups(wiring, machine, hasExclusiveCpus);
  return { ...runTogether(runtime, status, cgroupParts.cgroups), ...cgroupParts, runtime, status, volumesInUse };
}
