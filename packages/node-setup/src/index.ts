export { makeStandardFolders, type StandardFoldersOptions } from "./folders.ts";
export { createUtilChains, type UtilChainsOptions } from "./iptables.ts";
export { ensureKernelSettings, type KernelSettingsOptions } from "./kernel-settings.ts";
