export { openDeviceManager } from "./manager.ts";
