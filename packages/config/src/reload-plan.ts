import { isDeepStrictEqual } from "node:util";
import { fill, flatten, valueAt } from "./setting.ts";
import { CONFIG_SETTINGS, type KubeletConfig } from "./settings.ts";

/** The settings that the agent reads each time that it uses them. None is checked against one that is not listed. */
const RELOADABLE: ReadonlySet<string> = new Set<keyof KubeletConfig | "logging.verbosity">([
  "evictionHard",
  "mergeDefaultEvictionSettings",
  "evictionSoft",
  "evictionSoftGracePeriod",
  "evictionMaxPodGracePeriod",
  "evictionMinimumReclaim",
  "evictionPressureTransitionPeriod",
  "imageMinimumGCAge",
  "imageMaximumGCAge",
  "imageGCHighThresholdPercent",
  "imageGCLowThresholdPercent",
  "containerLogMaxSize",
  "containerLogMaxFiles",
  "containerLogMonitorInterval",
  "registryPullQPS",
  "registryBurst",
  "serializeImagePulls",
  "maxParallelImagePulls",
  "logging.verbosity",
  "earlyProbes",
]);

export interface ReloadPlan {
  /** What is to be in force. */
  readonly config: KubeletConfig;
  /** The keys that change now, and those that wait for a restart. */
  readonly applied: readonly string[];
  readonly deferred: readonly string[];
}

/** The memory manager has shared memory out on the premise that `reservedMemory` includes the hard threshold. */
function movesReservedMemory(running: KubeletConfig, wanted: KubeletConfig): boolean {
  const [before, after] = [running, wanted].map(({ evictionHard }) => evictionHard["memory.available"]);
  return running.memoryManagerPolicy === "Static" && !running.allocatableIgnoresEviction && before !== after;
}

export function planReload(running: KubeletConfig, wanted: KubeletConfig): ReloadPlan {
  const canChange = (key: string): boolean =>
    RELOADABLE.has(key) && !(key === "evictionHard" && movesReservedMemory(running, wanted));
  const changed = flatten(CONFIG_SETTINGS)
    .map(([key]) => key)
    .filter((key) => !isDeepStrictEqual(valueAt(running, key), valueAt(wanted, key)));
  return {
    config: { ...running, ...fill(CONFIG_SETTINGS, (key) => valueAt(canChange(key) ? wanted : running, key)) },
    applied: changed.filter(canChange),
    deferred: changed.filter((key) => !canChange(key)),
  };
}
