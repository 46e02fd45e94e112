import { evictionSignal, textMap, threshold } from "./kubelet-types.ts";
import { honoured, ignored, MINUTE } from "./setting.ts";
import { bool, duration, int, mapOf, orZero } from "./value-type.ts";

const alwaysNotified = ignored("the kernel's notifications are always used");
const thresholds = mapOf(evictionSignal, threshold, "<");

export const DEFAULT_EVICTION_HARD = {
  "imagefs.available": "15%",
  "imagefs.inodesFree": "5%",
  "memory.available": "100Mi",
  "nodefs.available": "10%",
  "nodefs.inodesFree": "5%",
};

/** When pods are evicted. */
// prettier-ignore
export const EVICTION_SETTINGS = {
  evictionHard: honoured(thresholds, DEFAULT_EVICTION_HARD, "Levels at which pods are evicted at once.", "eviction-hard"),
  mergeDefaultEvictionSettings: honoured(orZero(bool), false, "Keep the default of each signal that evictionHard leaves out."),
  evictionSoft: honoured(thresholds, {}, "Levels at which pods are evicted after a while.", "eviction-soft"),
  evictionSoftGracePeriod: honoured(textMap, {}, "That while, by signal.", "eviction-soft-grace-period"),
  evictionMaxPodGracePeriod: honoured(int(-(2 ** 31)), 0, "Most seconds that a softly evicted pod gets.", "eviction-max-pod-grace-period"),
  evictionMinimumReclaim: honoured(mapOf(evictionSignal, threshold), {}, "Least that an eviction frees.", "eviction-minimum-reclaim"),
  evictionPressureTransitionPeriod: honoured(duration, 5 * MINUTE, "How long a pressure condition lingers.", "eviction-pressure-transition-period"),
  kernelMemcgNotification: alwaysNotified(bool, false, "Have the kernel signal memory pressure.", "kernel-memcg-notification"),
};
