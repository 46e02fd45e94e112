export type { CallTree, Frame, Profiler, Sampled } from "./profiler.ts";
export { createProfileHandler, type ProfileOptions } from "./routes.ts";
