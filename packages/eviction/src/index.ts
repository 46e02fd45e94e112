export type { EvictionPolicy } from "./assess.ts";
export { createEviction, type Eviction } from "./eviction.ts";
export type { Headroom } from "./headroom.ts";
export type { EvictablePods, EvictionOptions } from "./options.ts";
export type { Pressure } from "./signals.ts";
export { createOomWatcher, type OomWatcherOptions } from "./system-oom.ts";
export { parseThresholds, type Threshold, type ThresholdSettings } from "./thresholds.ts";
export type { NodeMemoryUsage, NodeUsage, PodUsage, UsageSource } from "./usage.ts";
