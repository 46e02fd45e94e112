import { createCgroups, type Cgroups, type CgroupsOptions } from "@kubelet-ts/cgroups";
import { wholeUnits } from "@kubelet-ts/kube-model";
import type { inspectMachine } from "@kubelet-ts/node-status";
import type { PodRuntimeSettings } from "@kubelet-ts/pod-runtime";
import type { Wiring } from "./wiring.ts";

type Machine = Awaited<ReturnType<typeof inspectMachine>>;

export interface CgroupParts {
  readonly cgroups: Cgroups;
  /** For the containers' own cgroups, which the runtime makes. */
  readonly containerMemory: Pick<PodRuntimeSettings, "swapBytes" | "memoryQos">;
}

export async function wireCgroups(
  { config, ports, observers, common }: Wiring,
  machine: Machine,
  hasExclusiveCpus: CgroupsOptions["hasExclusiveCpus"],
): Promise<CgroupParts> {
  const { features, qosReserved } = config;
  const cgroups = createCgroups({
    ...common("cgroups"),
    ...observers.cgroups,
    dbus: ports.dbus,
    runtime: ports.cri.runtime,
    capacity: () => machine.capacity,
    cgroupDriver: config.cgroupDriver,
    cgroupRoot: config.cgroupRoot,
    cgroupsPerQos: config.cgroupsPerQOS,
    cpuCfsQuota: config.cpuCFSQuota,
    cpuCfsQuotaPeriodMs: config.cpuCFSQuotaPeriod,
    hasExclusiveCpus,
    podPidsLimit: config.podPidsLimit,
    memoryQos: features.MemoryQoS,
    qosReservedPercent:
      features.QOSReserved && qosReserved["memory"] ? Number.parseInt(qosReserved["memory"]) : undefined,
    kubeReserved: config.kubeReserved,
    systemReserved: config.systemReserved,
    enforceNodeAllocatable: config.enforceNodeAllocatable,
    kubeReservedCgroup: config.kubeReservedCgroup,
    systemReservedCgroup: config.systemReservedCgroup,
    kubeletCgroups: config.kubeletCgroups,
    systemCgroups: config.systemCgroups,
    failSwapOn: config.failSwapOn,
    failCgroupV1: config.failCgroupV1,
  });
  // A machine that will not do must not be registered first.
  await cgroups.check();
  const memoryQos = {
    throttlingFactor: config.memoryThrottlingFactor,
    nodeBytes: wholeUnits(machine.unreserved["memory"]),
    pageSize: ports.host.machine.pageSize,
  };
  const swapBytes = config.memorySwap.swapBehavior === "LimitedSwap" ? BigInt(machine.system.swap?.capacity ?? 0) : 0n;
  return { cgroups, containerMemory: { swapBytes, memoryQos: features.MemoryQoS ? memoryQos : undefined } };
}
