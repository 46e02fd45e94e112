export { shownConfiguration } from "./configz.ts";
export type { FeatureGates } from "./feature-gates.ts";
export { flagsThatGoRefuses } from "./go-flags.ts";
export { configurationReference } from "./help.ts";
export { kubeletVersion, loadConfig, type LoadConfigOptions, type LoadedConfig } from "./load-config.ts";
export { isOptionOn } from "./placement-settings.ts";
export { createLiveConfig, type LiveConfig, type LiveConfigOptions } from "./reload.ts";
export { defaultConfig } from "./resolve.ts";
export type { KubeletConfig } from "./settings.ts";
