export { decodeText, readAll } from "./bytes.ts";
export type * from "./dbus.ts";
export type * from "./host.ts";
export type { Kernel } from "./kernel.ts";
export type * from "./network.ts";
export { systemDBus } from "./system/dbus.ts";
export { systemHost } from "./system/host.ts";
export { systemNetwork } from "./system/network.ts";
