export {
  createAccessReviews,
  type AccessAttributes,
  type AccessReviews,
  type AccessReviewsOptions,
  type UserInfo,
} from "./access-reviews.ts";
export { ApiError, isTransient, retryAfterMs, type ApiErrorCode } from "./api-error.ts";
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
export type { ConnectionSettings, Credentials } from "./connection-settings.ts";
export { createEventRecorder, type EventRecorderOptions } from "./event-recorder.ts";
export type { ApiCall, CallOptions, KubeClientOptions } from "./exchange.ts";
export type { LoadPlugin } from "./kubeconfig-plugins.ts";
export { loadKubeconfig, type KubeconfigHost, type KubeconfigOptions } from "./kubeconfig.ts";
export { createOwnNode, type OwnNode, type OwnNodeOptions } from "./own-node.ts";
export { fieldEquals } from "./paths.ts";
export { createPodObjects, type PodObjects } from "./pod-objects.ts";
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
export { createRuntimeClasses, type RuntimeClasses } from "./runtime-classes.ts";
export { createServices, type Services } from "./services.ts";
export { strategicPatch } from "./strategic-patch.ts";
export { settingsFromKubeConfig } from "./system/client-node.ts";
export { createHttp2Transport, type Http2Transport, type Http2TransportOptions } from "./system/http2-transport.ts";
export type { IssuedToken, TokenQuery } from "./tokens.ts";
export type { ApiRequest, ApiResponse, ApiTransport } from "./transport.ts";
