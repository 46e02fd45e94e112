export {
  GrpcError,
  implement,
  type CallOptions,
  type Grpc,
  type GrpcClient,
  type GrpcCode,
  type GrpcConnection,
  type GrpcListener,
  type GrpcService,
  type Handlers,
} from "./grpc.ts";
export type { Deregister, Plugin, PluginHandler } from "./handshake.ts";
export { createPluginRegistry, type PluginRegistry, type PluginRegistryOptions } from "./registry.ts";
export { systemGrpc } from "./system/grpc.ts";
