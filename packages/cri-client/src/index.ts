export type { CallOptions, CallSettings, CriCall, CriClient } from "./client.ts";
export { CriError, type CriErrorCode } from "./errors.ts";
export { createCriClient, type ClosableCriClient, type CriClientOptions } from "./system/grpc-client.ts";
