export type { Collector } from "./exporter.ts";
export { createTracer, type Tracer, type TracerOptions } from "./tracer.ts";
