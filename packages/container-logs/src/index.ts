export {
  createContainerLogs,
  type ContainerLogs,
  type ContainerLogsOptions,
  type LoggedContainer,
} from "./container-logs.ts";
export type { Gzip } from "./gzip.ts";
export type { LogStream } from "./record.ts";
export type { LogQuery } from "./render.ts";
export type { RotationPolicy } from "./size-guard.ts";
