import { CGROUP_SETTINGS } from "./cgroup-settings.ts";
import { EVICTION_SETTINGS } from "./eviction-settings.ts";
import type { FeatureGates } from "./feature-gates.ts";
import { FLAG_SETTINGS, LEGACY_FLAGS } from "./flag-settings.ts";
import { NODE_SETTINGS } from "./node-settings.ts";
import { OWN_FLAG_SETTINGS, OWN_SETTINGS } from "./own-settings.ts";
import { PLACEMENT_SETTINGS } from "./placement-settings.ts";
import { POD_SETTINGS } from "./pod-settings.ts";
import { SERVER_SETTINGS } from "./server-settings.ts";
import { flatten, honoured, type Setting, type Values } from "./setting.ts";
import { SHUTDOWN_SETTINGS } from "./shutdown-settings.ts";
import { bool, mapOf, text } from "./value-type.ts";

/** The fields of a KubeletConfiguration. */
export const FILE_SETTINGS = {
  ...POD_SETTINGS,
  ...NODE_SETTINGS,
  ...CGROUP_SETTINGS,
  ...EVICTION_SETTINGS,
  ...SHUTDOWN_SETTINGS,
  ...PLACEMENT_SETTINGS,
  ...SERVER_SETTINGS,
  featureGates: honoured(mapOf(text, bool), {}, "Features to turn on or off.", "feature-gates"),
  // Older Go kubelets had it, so their files may still set it.
  runOnce: OWN_SETTINGS.runOnce,
};

export const CONFIG_SETTINGS = { ...FLAG_SETTINGS, ...FILE_SETTINGS, ...OWN_FLAG_SETTINGS, ...OWN_SETTINGS };

/**
 * Every setting, checked and defaulted, under the Go kubelet's name for it. Durations are milliseconds, paths are
 * absolute, and text that was not set is empty.
 */
export type KubeletConfig = Values<typeof CONFIG_SETTINGS> & {
  /** Whether each gate is on. `featureGates` holds only those that were set. */
  readonly features: FeatureGates;
};

export const SETTINGS: ReadonlyMap<string, Setting> = new Map(flatten({ ...CONFIG_SETTINGS, ...LEGACY_FLAGS }));

/** A value as it was given, not yet checked. */
export interface Assignment {
  readonly raw: unknown;
  /** Names the setting as the user wrote it: `--max-pods`, or `config.yaml, line 3: maxPods`. */
  readonly origin: string;
}

/** What one file or the command line sets, by dotted key. */
export type Layer = Map<string, Assignment>;

/** Collects what is wrong, so that the user hears of all of it at once. */
export interface Findings {
  readonly problems: string[];
  readonly warnings: string[];
}
