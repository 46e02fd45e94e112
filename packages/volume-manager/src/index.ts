export type { ClaimLookups, ObjectLookups, TokenRequest } from "./lookups.ts";
export { createVolumeManager, type VolumeManager, type VolumeManagerOptions } from "./volume-manager.ts";
