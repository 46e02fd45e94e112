import { createLiveConfig, type KubeletConfig, type LiveConfig, type LiveConfigOptions } from "@kubelet-ts/config";
import type { Ports } from "./ports.ts";

/** Checks new settings against the machine, before they come into force. */
export type Vet = NonNullable<LiveConfigOptions["vet"]>;

export interface Reload extends LiveConfig {
  addVet(vet: Vet): void;
}

export function wireReload(
  config: KubeletConfig,
  ports: Ports,
  node: Pick<LiveConfigOptions, "nodeName" | "events">,
): Reload {
  const vets: Vet[] = [];
  const live = createLiveConfig({
    ...node,
    initial: config,
    next: ports.nextConfig,
    async vet(wanted, signal) {
      for (const vet of vets) await vet(wanted, signal);
    },
    logger: ports.logger.named("config"),
  });
  // A level that was put to /debug/flags/v stays until the configured one changes.
  let { verbosity } = config.logging;
  live.onChange(({ logging }) => {
    if (logging.verbosity !== verbosity) ports.setVerbosity?.((verbosity = logging.verbosity));
  });
  return { ...live, addVet: (vet) => void vets.push(vet) };
}
