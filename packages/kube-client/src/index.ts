export { ApiError, isTransient, type ApiErrorCode } from "./api-error.ts";
export {
  createKubeClient,
  type DeleteOptions,
  type GetOptions,
  type KubeClient,
  type ListOptions,
  type ObjectList,
  type PatchOptions,
  type WatchEvent,
  type WatchOptions,
} from "./client.ts";
export type { CallOptions, KubeClientOptions } from "./exchange.ts";
export { fieldEquals } from "./paths.ts";
export {
  createReflector,
  type FollowerOptions,
  type ObjectChange,
  type Reflector,
  type ReflectorOptions,
} from "./reflector.ts";
export {
  configMaps,
  events,
  leases,
  namespaces,
  nodes,
  objectKey,
  persistentVolumeClaims,
  persistentVolumes,
  pods,
  runtimeClasses,
  secrets,
  serviceAccounts,
  services,
  type ApiObject,
  type ObjectName,
  type Resource,
} from "./resources.ts";
export { strategicPatch } from "./strategic-patch.ts";
export type { ApiRequest, ApiResponse, ApiTransport } from "./transport.ts";
