export { createCsiNode, type CsiNodeOptions } from "./csi-node.ts";
