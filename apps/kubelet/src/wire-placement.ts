import { isOptionOn, type KubeletConfig } from "@kubelet-ts/config";
import { milliUnits, parseCpuList, wholeUnits } from "@kubelet-ts/kube-model";
import { checkReservedCpus } from "@kubelet-ts/resource-managers";
import type { Placement, PlacementOptions } from "@kubelet-ts/resource-managers/placement";
import type { Wiring } from "./wiring.ts";

function cpuSettings(config: KubeletConfig, listed: readonly number[]): PlacementOptions["cpu"] {
  const { cpuManagerPolicy, cpuManagerPolicyOptions: options, kubeReserved, systemReserved } = config;
  if (cpuManagerPolicy === "none") return undefined;
  const millicores = milliUnits(kubeReserved["cpu"]) + milliUnits(systemReserved["cpu"]);
  return {
    reserved: listed.length > 0 ? listed : Math.ceil(Number(millicores) / 1000),
    fullCoresOnly: isOptionOn(options, "full-pcpus-only"),
    strictReservation: isOptionOn(options, "strict-cpu-reservation"),
    spreadAcrossNodes: isOptionOn(options, "distribute-cpus-across-numa"),
    alignCaches: isOptionOn(options, "prefer-align-cpus-by-uncorecache"),
  };
}

function reservedMemory({
  memoryManagerPolicy,
  reservedMemory: given,
}: KubeletConfig): PlacementOptions["reservedMemory"] {
  if (memoryManagerPolicy === "None") return undefined;
  return new Map(given.map(({ numaNode, limits }) => [numaNode, Number(wholeUnits(limits["memory"]))]));
}

function topologySettings(config: KubeletConfig): PlacementOptions["topology"] {
  const { topologyManagerPolicy: policy, topologyManagerScope: scope, topologyManagerPolicyOptions: options } = config;
  if (policy === "none") return undefined;
  const limit = options["max-allowable-numa-nodes"];
  const preferClosest = isOptionOn(options, "prefer-closest-numa-nodes");
  return { policy, scope, preferClosest, maxNodes: limit ? Number(limit) : undefined };
}

/** The CPU, memory and topology managers. Under the default policies there are none, and their code is not loaded. */
export async function wirePlacement({ config, ports, observers, common }: Wiring): Promise<Placement | undefined> {
  const listed = parseCpuList(config.reservedSystemCPUs) ?? [];
  if (listed.length > 0) await checkReservedCpus(listed, ports.host.files);
  const settings = {
    cpu: cpuSettings(config, listed),
    reservedMemory: reservedMemory(config),
    topology: topologySettings(config),
  };
  if (!settings.cpu && !settings.reservedMemory && !settings.topology) return undefined;
  const { loadPlacement } = await ports.loadPlacement();
  return loadPlacement({
    ...common("placement"),
    ...observers.placement,
    ...settings,
    runtime: ports.cri.runtime,
    retryMs: config.cpuManagerReconcilePeriod,
  });
}
