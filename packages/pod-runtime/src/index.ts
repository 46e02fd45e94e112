export type { FoundPod, RunningPod } from "./discovery.ts";
export type { ExecResult } from "./exec.ts";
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
export { createPodRuntime, type PodRuntime, type SyncInputs } from "./pod-runtime.ts";
