export type { CsiCall, CsiOptions } from "./csi/context.ts";
export type { ClaimLookups, ObjectLookups, TokenRequest } from "./lookups.ts";
export type { VolumeOperation, VolumeSummary } from "./operations.ts";
export { PLUGINS as VOLUME_PLUGINS, type Measure, type VolumeFigures } from "./volume-kind.ts";
export { createVolumeManager, type VolumeManager, type VolumeManagerOptions } from "./volume-manager.ts";
