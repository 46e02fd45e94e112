export { decodeText, readAll } from "./bytes.ts";
export type * from "./host.ts";
export type * from "./network.ts";
