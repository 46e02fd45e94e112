import { milliUnits, parseCpuList, wholeUnits } from "@kubelet-ts/kube-model";
import { isOptionOn } from "./placement-settings.ts";
import type { KubeletConfig } from "./settings.ts";

/** The CPUs that `reservedSystemCPUs` lists take the place of every other CPU reservation. */
export function withReservedCpus(config: KubeletConfig): KubeletConfig {
  const count = parseCpuList(config.reservedSystemCPUs)?.length;
  if (!count) return config;
  const { cpu: _, ...kubeReserved } = config.kubeReserved;
  return { ...config, kubeReserved, systemReserved: { ...config.systemReserved, cpu: String(count) } };
}

export function* placementConflicts(config: KubeletConfig, named: (key: string) => string): Generator<string> {
  const { cpuManagerPolicy, cpuManagerPolicyOptions: options, reservedMemory, kubeReserved, systemReserved } = config;
  if (cpuManagerPolicy === "static" && milliUnits(kubeReserved["cpu"]) + milliUnits(systemReserved["cpu"]) === 0n) {
    yield `${named("cpuManagerPolicy")}: static needs reservedSystemCPUs, or some cpu in kubeReserved or systemReserved`;
  }
  if (cpuManagerPolicy === "none" && Object.keys(options).length > 0) {
    yield `${named("cpuManagerPolicyOptions")} needs cpuManagerPolicy to be static`;
  }
  for (const name of Object.keys(options)) {
    if (name === "full-pcpus-only" || config.features.CPUManagerPolicyBetaOptions) continue;
    yield `${named("cpuManagerPolicyOptions")}: ${name} needs the feature gate CPUManagerPolicyBetaOptions`;
  }
  if (
    config.topologyManagerPolicyOptions["max-allowable-numa-nodes"] &&
    !config.features.TopologyManagerPolicyBetaOptions
  ) {
    yield `${named("topologyManagerPolicyOptions")}: max-allowable-numa-nodes needs the feature gate TopologyManagerPolicyBetaOptions`;
  }
  if (Object.keys(config.topologyManagerPolicyOptions).length > 0 && !config.features.TopologyManagerPolicyOptions) {
    yield `${named("topologyManagerPolicyOptions")} needs the feature gate TopologyManagerPolicyOptions`;
  }
  const rivals = ["distribute-cpus-across-numa", "prefer-align-cpus-by-uncorecache"];
  if (rivals.every((name) => isOptionOn(options, name))) {
    yield `${named("cpuManagerPolicyOptions")}: ${rivals.join(" and ")} cannot both be on`;
  }
  if (config.reservedSystemCPUs !== "" && (config.systemReservedCgroup !== "" || config.kubeReservedCgroup !== "")) {
    yield `${named("reservedSystemCPUs")} cannot be used with systemReservedCgroup or kubeReservedCgroup`;
  }
  if (
    config.memoryManagerPolicy === "Static" &&
    !reservedMemory.some(({ limits }) => wholeUnits(limits["memory"]) > 0n)
  ) {
    yield `${named("memoryManagerPolicy")}: Static needs some memory in reservedMemory`;
  }
  if (new Set(reservedMemory.map(({ numaNode }) => numaNode)).size < reservedMemory.length) {
    yield `${named("reservedMemory")} names a NUMA node twice`;
  }
}
