export type { Activity, ActivitySample } from "./activity.ts";
export type { MemoryHeadroom, MemorySample, NodeSample, PodSample } from "./headroom.ts";
export type { PidUsage } from "./machine.ts";
export type { NodeFilesystem, StorageUsage } from "./node-storage.ts";
export type { StatsOptions } from "./options.ts";
export type { ContainerStorage, PodStorage, VolumeUsage } from "./pod-storage.ts";
export { createStats, type Body, type Stats } from "./stats.ts";
