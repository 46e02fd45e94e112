export { createCsi } from "./csi.ts";
