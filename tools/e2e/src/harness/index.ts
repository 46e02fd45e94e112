export { capture, currentCluster, facts, prepareKubelet, pushImage, run, until } from "@kubelet-ts/dev/cluster";
export * from "./api.ts";
export * from "./exposition.ts";
export * from "./host.ts";
export type { TestNamespace } from "./namespace.ts";
export { isHealthy } from "./node.ts";
export * from "./outputs.ts";
export * from "./pods.ts";
export * from "./test.ts";
