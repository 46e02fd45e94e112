export { createPleg, type Pleg, type PlegHealth, type PlegOptions, type PodLifecycleEvent } from "./pleg.ts";
export type { PlegRuntime } from "./sightings.ts";
