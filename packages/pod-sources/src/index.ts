export type { RunningPod } from "./identity.ts";
export type { ManifestName, ManifestStore, PutOutcome } from "./manifest-store.ts";
export type { PodChange } from "./pod-set.ts";
export { createPodSources, type PodSources, type PodSourcesOptions } from "./pod-sources.ts";
export { unreadFields } from "./unread-fields.ts";
