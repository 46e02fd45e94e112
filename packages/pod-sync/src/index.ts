export type { PodSyncOptions, RuntimeReadiness } from "./parts.ts";
export { createPodSync, type PodSync } from "./pod-sync.ts";
