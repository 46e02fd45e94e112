export { createContainerGc, type ContainerGc, type ContainerGcOptions } from "./container-gc.ts";
export type { FoundPod, RunningPod } from "./discovery.ts";
export type { ExecResult } from "./exec.ts";
export type { News } from "./news.ts";
export type {
  ApiObjects,
  ContainerHook,
  ImageSource,
  NodeFacts,
  PodRuntimeOptions,
  PodRuntimeSettings,
  ReadyImage,
  VolumeSource,
} from "./options.ts";
export type { ContainerGcPolicy } from "./plan/node-garbage.ts";
export { createPodRuntime, type PodRuntime, type SyncInputs } from "./pod-runtime.ts";
