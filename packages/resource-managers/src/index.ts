export type { FoundContainer, Holdings, ReserveRequest, ResourceProvider } from "./provider.ts";
export { createResourceManagers, type ResourceManagers, type ResourceManagersOptions } from "./resource-managers.ts";
export { createSizeRecords, type SizeRecordsOptions } from "./size-records.ts";
export type { ResourceHints, TopologyHint } from "./topology/hints.ts";
export { markUnmanaged } from "./checkpoint/unmanaged.ts";
export type { CpuPools, PlacementObserver, PodResourcesRequest } from "./observer.ts";
export { checkReservedCpus } from "./online-cpus.ts";
export { createPodResourcesSocket } from "./pod-resources/socket.ts";
