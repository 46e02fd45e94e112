export type { FoundContainer, Holdings, ReserveRequest, ResourceProvider } from "./provider.ts";
export { createResourceManagers, type ResourceManagers, type ResourceManagersOptions } from "./resource-managers.ts";
export type { ResourceHints, TopologyHint } from "./topology/hints.ts";
