export type { AddressSettings } from "./addresses.ts";
export type { CapacitySettings } from "./capacity.ts";
export type { Pressure } from "./conditions.ts";
export { inspectMachine, type InspectedMachine, type InspectMachineOptions, type MachineFacts } from "./machine.ts";
export type { NodeSettings } from "./node-object.ts";
export { createNodeStatus, type NodeReporter, type NodeStatusOptions } from "./node-status.ts";
export { createRuntimeMonitor, type RuntimeMonitor, type RuntimeMonitorOptions } from "./runtime-monitor.ts";
export type { NodeRuntime, RuntimeState } from "./runtime-state.ts";
