export { buildPodStatus, type BuildContext } from "./build.ts";
export { createPodStatus, type PodStatuses, type PodStatusOptions } from "./pod-status.ts";
export type { PodReport, ResizeReport } from "./report.ts";
