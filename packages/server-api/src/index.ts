export type { AccessAttributes, Reviews, User } from "./access.ts";
export type { ReadLogs } from "./container-logs.ts";
export { createHandler, type HandlerOptions, type ServedRequest } from "./handler.ts";
export type { HealthCheck } from "./health.ts";
export type { LogQuery } from "./log-query.ts";
export type { ServedPods } from "./pods.ts";
export type { Call } from "./router.ts";
export type { ExtraRoute } from "./routes.ts";
export { createServer, type ServerOptions } from "./server.ts";
