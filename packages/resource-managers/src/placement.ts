import { runTogether, silentLogger, systemClock, type Clock, type Logger, type Service } from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import { createLayout, type Layout, type ObservedPod, type Pod, type ResourceList } from "@kubelet-ts/kube-model";
import { checkpointPath } from "./checkpoint/unmanaged.ts";
import { createCpuManager } from "./cpu/cpu-manager.ts";
import { cpuPolicy, type CpuSettings } from "./cpu/policy.ts";
import type { ManagerContext } from "./manager-context.ts";
import { createMemoryManager } from "./memory/memory-manager.ts";
import { banksOf, checkTotal } from "./memory/banks.ts";
import type { PlacementObserver } from "./observer.ts";
import type { ResourceProvider } from "./provider.ts";
import type { Aligner } from "./reserve.ts";
import { readMachine } from "./topology/machine.ts";
import { createTopologyManager, type TopologySettings } from "./topology/topology-manager.ts";

/** A manager whose settings are left out is off. */
export interface PlacementOptions extends PlacementObserver {
  cpu?: CpuSettings;
  /** For the memory manager: the bytes that the system keeps, by NUMA node. */
  reservedMemory?: ReadonlyMap<number, number>;
  topology?: TopologySettings;
  runtime: ManagerContext["runtime"];
  /** How soon a container whose CPUs could not be set is tried again. */
  retryMs?: number;
  layout?: Layout;
  host?: Pick<Host, "files">;
  clock?: Clock;
  logger?: Logger;
}

/** `providers` and `align` are for `createResourceManagers`. */
export interface Placement extends Service {
  readonly providers: readonly ResourceProvider[];
  readonly align?: Aligner;
  /** Without a container's name, whether any container of the pod has. */
  hasExclusiveCpus(pod: Pod, containerName?: string): boolean;
  /** Throws unless `reservedMemory` adds up to what the Node withholds from pods. */
  checkReservedMemory(capacity: ResourceList, allocatable: ResourceList): void;
  /** Call it when a pod's containers may have started. */
  notice(observed: ObservedPod): void;
}

/** Reads the machine's topology. It throws for settings that do not suit the machine, and starts nothing. */
export async function loadPlacement(options: PlacementOptions): Promise<Placement> {
  const {
    reservedMemory,
    retryMs = 10_000,
    layout = createLayout(),
    host = systemHost,
    clock = systemClock,
    logger = silentLogger,
  } = options;
  const paths = { cpu: checkpointPath(layout, "cpu"), memory: checkpointPath(layout, "memory") };
  const context: ManagerContext = { ...options, paths, files: host.files, clock, logger };
  const machine = await readMachine(host.files);
  const cpu = options.cpu && createCpuManager(cpuPolicy(machine.cpus, options.cpu), retryMs, context);
  const memory = reservedMemory && createMemoryManager(banksOf(machine.nodes, reservedMemory), context);
  const providers = [cpu, memory].filter((manager) => manager !== undefined);
  return {
    ...runTogether(...providers),
    providers,
    align: options.topology && createTopologyManager(machine, options.topology, context),
    hasExclusiveCpus: cpu?.hasExclusiveCpus ?? (() => false),
    checkReservedMemory: (capacity, allocatable) => reservedMemory && checkTotal(reservedMemory, capacity, allocatable),
    notice: cpu?.notice ?? (() => {}),
  };
}
