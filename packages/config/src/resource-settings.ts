import { evictionSignal, reservation, textMap, threshold } from "./kubelet-types.ts";
import { honoured, ignored, MINUTE, partial, refused, SECOND } from "./setting.ts";
import {
  bool,
  duration,
  durationWhere,
  int,
  listOf,
  mapOf,
  numberWhere,
  oneOf,
  optional,
  orZero,
  text,
  unread,
} from "./value-type.ts";

const cgroupfsOnly = refused("only the cgroupfs driver is built so far");
const noManagers = refused("the CPU, memory and topology managers are not built yet");
const noManagerOptions = ignored("the CPU, memory and topology managers are not built yet");
const memoryPolled = ignored("memory is looked at more often as it runs low");
const podsOnly = partial("only the pods' cgroup is limited so far");
const noDaemonCgroups = ignored("only pods' cgroups are managed so far");
const noMemoryQos = ignored("memory is not reserved or throttled by QoS class");
const noSwap = ignored("pods are given no swap yet");
const fixedIdRange = refused("every user namespace has 65536 IDs");

const quotaPeriod = durationWhere("a duration from 1ms to 1s", (ms) => ms >= 1 && ms <= SECOND);
const fraction = numberWhere("number", "a number above 0, up to 1", (value) => value > 0 && value <= 1);
const enforcement = oneOf(
  "pods",
  "system-reserved",
  "kube-reserved",
  "system-reserved-compressible",
  "kube-reserved-compressible",
  "none",
);
const topologyPolicy = oneOf("none", "best-effort", "restricted", "single-numa-node");
const thresholds = mapOf(evictionSignal, threshold, "<");

export const DEFAULT_EVICTION_HARD = {
  "imagefs.available": "15%",
  "imagefs.inodesFree": "5%",
  "memory.available": "100Mi",
  "nodefs.available": "10%",
  "nodefs.inodesFree": "5%",
};

/** Cgroups, reservations and eviction. */
// prettier-ignore
export const RESOURCE_SETTINGS = {
  cgroupDriver: cgroupfsOnly(oneOf("cgroupfs", "systemd"), "cgroupfs", "Who makes cgroups.", "cgroup-driver"),
  cgroupRoot: honoured(text, "", "Cgroup under which pods live.", "cgroup-root"),
  cgroupsPerQOS: honoured(bool, true, "Make a cgroup for each QoS class and pod.", "cgroups-per-qos"),
  cpuCFSQuota: honoured(bool, true, "Enforce CPU limits.", "cpu-cfs-quota"),
  cpuCFSQuotaPeriod: honoured(orZero(quotaPeriod), 100, "Period of CPU limits; needs CustomCPUCFSQuotaPeriod.", "cpu-cfs-quota-period"),
  podPidsLimit: honoured(orZero(int(-1, Number.MAX_SAFE_INTEGER)), -1, "Most processes in a pod; -1 is no limit.", "pod-max-pids"),
  singleProcessOOMKill: honoured(optional(bool), undefined, "Kill one process, not its container, when memory runs out."),
  memorySwap: {
    swapBehavior: noSwap(oneOf("", "NoSwap", "LimitedSwap"), "", "Whether pods may swap."),
  },
  memoryThrottlingFactor: noMemoryQos(orZero(fraction), 0.9, "Share of its limit at which a container is throttled."),
  qosReserved: noMemoryQos(textMap, {}, "Memory kept from lower QoS classes.", "qos-reserved"),
  userNamespaces: {
    idsPerPod: fixedIdRange(int(65_536, 2 ** 32), 65_536, "IDs in a pod's user namespace."),
  },

  systemReserved: honoured(reservation, {}, "Resources kept for the operating system.", "system-reserved"),
  kubeReserved: honoured(reservation, {}, "Resources kept for the kubelet and the runtime.", "kube-reserved"),
  enforceNodeAllocatable: podsOnly(listOf(enforcement), ["pods"], "Which cgroups are held to their share.", "enforce-node-allocatable"),
  localStorageCapacityIsolation: honoured(bool, true, "Account for ephemeral storage.", "local-storage-capacity-isolation"),
  systemReservedCgroup: noDaemonCgroups(text, "", "Cgroup held to systemReserved.", "system-reserved-cgroup"),
  kubeReservedCgroup: noDaemonCgroups(text, "", "Cgroup held to kubeReserved.", "kube-reserved-cgroup"),
  kubeletCgroups: noDaemonCgroups(text, "", "Cgroup that the kubelet moves into.", "kubelet-cgroups"),
  systemCgroups: noDaemonCgroups(text, "", "Cgroup that stray processes are moved into.", "system-cgroups"),

  evictionHard: honoured(thresholds, DEFAULT_EVICTION_HARD, "Levels at which pods are evicted at once.", "eviction-hard"),
  mergeDefaultEvictionSettings: honoured(orZero(bool), false, "Keep the default of each signal that evictionHard leaves out."),
  evictionSoft: honoured(thresholds, {}, "Levels at which pods are evicted after a while.", "eviction-soft"),
  evictionSoftGracePeriod: honoured(textMap, {}, "That while, by signal.", "eviction-soft-grace-period"),
  evictionMaxPodGracePeriod: honoured(int(-(2 ** 31)), 0, "Most seconds that a softly evicted pod gets.", "eviction-max-pod-grace-period"),
  evictionMinimumReclaim: honoured(mapOf(evictionSignal, threshold), {}, "Least that an eviction frees.", "eviction-minimum-reclaim"),
  evictionPressureTransitionPeriod: honoured(duration, 5 * MINUTE, "How long a pressure condition lingers.", "eviction-pressure-transition-period"),
  kernelMemcgNotification: memoryPolled(bool, false, "Have the kernel signal memory pressure.", "kernel-memcg-notification"),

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
