import { textMap } from "./kubelet-types.ts";
import { ignored, refused, SECOND } from "./setting.ts";
import { duration, oneOf, text, unread } from "./value-type.ts";

const noManagers = refused("the CPU, memory and topology managers are not built yet");
const noManagerOptions = ignored("the CPU, memory and topology managers are not built yet");
const topologyPolicy = oneOf("none", "best-effort", "restricted", "single-numa-node");

/** Which CPUs and NUMA nodes a container gets. */
// prettier-ignore
export const PLACEMENT_SETTINGS = {
  cpuManagerPolicy: noManagers(oneOf("none", "static"), "none", "Whether pods get CPUs of their own.", "cpu-manager-policy"),
  cpuManagerPolicyOptions: noManagerOptions(textMap, {}, "Options of that policy.", "cpu-manager-policy-options"),
  cpuManagerReconcilePeriod: noManagerOptions(duration, 10 * SECOND, "How often CPU sets are rewritten.", "cpu-manager-reconcile-period"),
  reservedSystemCPUs: noManagers(text, "", "CPUs kept for the system.", "reserved-cpus"),
  memoryManagerPolicy: noManagers(oneOf("None", "Static"), "None", "Whether memory is pinned to NUMA nodes.", "memory-manager-policy"),
  reservedMemory: noManagerOptions(unread, undefined, "Memory kept on each NUMA node.", "reserved-memory"),
  topologyManagerPolicy: noManagers(topologyPolicy, "none", "How strictly resources share a NUMA node.", "topology-manager-policy"),
  topologyManagerScope: noManagerOptions(oneOf("container", "pod"), "container", "What is aligned as one.", "topology-manager-scope"),
  topologyManagerPolicyOptions: noManagerOptions(textMap, {}, "Options of that policy.", "topology-manager-policy-options"),
};
