import { reservation, textMap } from "./kubelet-types.ts";
import { honoured, ignored, partial, refused, SECOND } from "./setting.ts";
import { bool, durationWhere, int, listOf, numberWhere, oneOf, optional, orZero, text } from "./value-type.ts";

const cgroupfsOnly = refused("only the cgroupfs driver is built so far");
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

/** Cgroups and reservations. */
// prettier-ignore
export const CGROUP_SETTINGS = {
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
};
