import { isDeepStrictEqual } from "node:util";
import {
  createWatched,
  messageOf,
  runTogether,
  silentLogger,
  type Logger,
  type Service,
  type Watched,
} from "@kubelet-ts/base";
import { discardEvents, nodeReference, type EventRecorder } from "@kubelet-ts/kube-model";
import type { LoadedConfig } from "./load-config.ts";
import { planReload } from "./reload-plan.ts";
import type { KubeletConfig } from "./settings.ts";

export interface LiveConfigOptions {
  initial: KubeletConfig;
  /** Resolves when a reload is asked for, with what `loadConfig` then gives. Without it, nothing ever changes. */
  next?: (signal: AbortSignal) => Promise<LoadedConfig>;
  /** Throws, and names the cause, if this machine cannot run with these settings. */
  vet?: (config: KubeletConfig, signal: AbortSignal) => Promise<void>;
  /** For events. */
  nodeName?: string;
  events?: EventRecorder;
  logger?: Logger;
}

/** The settings that are in force. While it runs, each reload is applied or refused as a whole. */
export interface LiveConfig extends Service, Watched<KubeletConfig> {}

export function createLiveConfig(options: LiveConfigOptions): LiveConfig {
  const { initial, next, vet, nodeName = "", events = discardEvents, logger = silentLogger } = options;
  const inForce = createWatched(initial, isDeepStrictEqual);

  function announce(type: "Normal" | "Warning", reason: string, message: string): void {
    logger[type === "Normal" ? "info" : "warn"](message, { reason });
    events.record(nodeReference(nodeName), type, reason, message);
  }

  function refuse(problems: readonly string[]): void {
    announce("Warning", "ConfigRefused", `The settings in force stay, because: ${problems.join("; ")}`);
  }

  async function reload(wanted: KubeletConfig, warnings: readonly string[], signal: AbortSignal): Promise<void> {
    const { config, applied, deferred } = planReload(inForce.get(), wanted);
    try {
      if (applied.length > 0) await vet?.(config, signal);
    } catch (error) {
      signal.throwIfAborted();
      return refuse([messageOf(error)]);
    }
    inForce.set(config);
    for (const warning of warnings) logger.warn(warning);
    const changed = applied.length > 0 ? `now in force: ${applied.join(", ")}` : "nothing in force has changed";
    announce("Normal", "ConfigReloaded", `Reloaded the configuration; ${changed}`);
    if (deferred.length > 0) {
      announce("Warning", "ConfigNeedsRestart", `These changes take effect at the next start: ${deferred.join(", ")}`);
    }
  }

  async function run(signal: AbortSignal): Promise<void> {
    while (next) {
      const loaded = await next(signal);
      if (loaded.kind === "invalid") refuse(loaded.problems);
      if (loaded.kind === "run") await reload(loaded.config, loaded.warnings, signal);
    }
  }

  return { ...runTogether({ run }), get: inForce.get, onChange: inForce.onChange };
}
