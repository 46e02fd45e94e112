export { createImageGc, type Collection, type CollectOptions, type ImageGc, type ImageGcOptions } from "./image-gc.ts";
export type { ImageGcPolicy, KnownImage, Removal } from "./plan.ts";
