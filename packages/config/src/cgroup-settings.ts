import { reservation } from "./kubelet-types.ts";
import { honoured, SECOND } from "./setting.ts";
import {
  bool,
  durationWhere,
  int,
  listOf,
  mapOf,
  numberWhere,
  oneOf,
  optional,
  orZero,
  text,
  textWhere,
} from "./value-type.ts";

const idCount = numberWhere(
  "int",
  "a multiple of 65536 below 2^32",
  (count) => count > 0 && count < 2 ** 32 && count % 65_536 === 0,
);
const quotaPeriod = durationWhere("a duration from 1ms to 1s", (ms) => ms >= 1 && ms <= SECOND);
const fraction = numberWhere("number", "a number above 0, up to 1", (value) => value > 0 && value <= 1);
const wholePercent = textWhere("percent", "a whole percentage from 0% to 100%", (raw) => /^(?:\d\d?|100)%$/.test(raw));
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
  cgroupDriver: honoured(oneOf("cgroupfs", "systemd"), "cgroupfs", "Who makes cgroups, unless the runtime names its own driver.", "cgroup-driver"),
  cgroupRoot: honoured(text, "", "Cgroup under which pods live.", "cgroup-root"),
  cgroupsPerQOS: honoured(bool, true, "Make a cgroup for each QoS class and pod.", "cgroups-per-qos"),
  cpuCFSQuota: honoured(bool, true, "Enforce CPU limits.", "cpu-cfs-quota"),
  cpuCFSQuotaPeriod: honoured(orZero(quotaPeriod), 100, "Period of CPU limits; needs CustomCPUCFSQuotaPeriod.", "cpu-cfs-quota-period"),
  podPidsLimit: honoured(orZero(int(-1, Number.MAX_SAFE_INTEGER)), -1, "Most processes in a pod; -1 is no limit.", "pod-max-pids"),
  singleProcessOOMKill: honoured(optional(bool), undefined, "Kill one process, not its container, when memory runs out."),
  memorySwap: {
    swapBehavior: honoured(oneOf("", "NoSwap", "LimitedSwap"), "", "Whether Burstable pods may swap, on cgroup v2."),
  },
  memoryThrottlingFactor: honoured(orZero(fraction), 0.9, "How far from its request to its limit a container is throttled; needs MemoryQoS."),
  qosReserved: honoured(mapOf(oneOf("memory"), wholePercent), {}, "Share of a QoS class's requests kept from lower classes; needs QOSReserved.", "qos-reserved"),
  userNamespaces: {
    idsPerPod: honoured(orZero(idCount), 65_536, "IDs in a pod's user namespace."),
  },

  systemReserved: honoured(reservation, {}, "Resources kept for the operating system.", "system-reserved"),
  kubeReserved: honoured(reservation, {}, "Resources kept for the kubelet and the runtime.", "kube-reserved"),
  enforceNodeAllocatable: honoured(listOf(enforcement), ["pods"], "Which cgroups are held to their share.", "enforce-node-allocatable"),
  localStorageCapacityIsolation: honoured(bool, true, "Account for ephemeral storage.", "local-storage-capacity-isolation"),
  systemReservedCgroup: honoured(text, "", "Cgroup held to systemReserved.", "system-reserved-cgroup"),
  kubeReservedCgroup: honoured(text, "", "Cgroup held to kubeReserved.", "kube-reserved-cgroup"),
  kubeletCgroups: honoured(text, "", "Cgroup that the kubelet moves into.", "kubelet-cgroups"),
  systemCgroups: honoured(text, "", "Cgroup that stray processes are moved into.", "system-cgroups"),
};
