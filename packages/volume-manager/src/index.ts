export type { ClaimLookups, ObjectLookups, TokenRequest } from "./lookups.ts";
export type { VolumeOperation, VolumeSummary } from "./operations.ts";
export { createVolumeManager, type VolumeManager, type VolumeManagerOptions } from "./volume-manager.ts";
