export { createPodWorkers, type PodState, type PodWorkers, type PodWorkersOptions } from "./pod-workers.ts";
export type { PodSteps, PodWork, Stage } from "./steps.ts";
