export { createNodeShutdown, type NodeShutdown } from "./node-shutdown.ts";
export type { NodeShutdownOptions, ShutdownTimes } from "./options.ts";
export { criticalLast, type PriorityPeriod } from "./stages.ts";
