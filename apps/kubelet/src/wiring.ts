import type { Clock, Logger, Random } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import type { Observers } from "@kubelet-ts/diagnostics";
import type { Host, Network } from "@kubelet-ts/host";
import type { EventRecorder, Layout } from "@kubelet-ts/kube-model";
import type { PluginRegistry } from "@kubelet-ts/plugins";
import type { Ports } from "./ports.ts";
import type { Reload } from "./wire-reload.ts";

/** The options that nearly every factory takes. */
export interface Common {
  readonly nodeName: string;
  readonly layout: Layout;
  readonly events: EventRecorder;
  readonly host: Host;
  readonly network: Network;
  readonly clock: Clock;
  readonly random: Random;
  readonly logger: Logger;
}

/** What each group of parts is wired from. */
export interface Wiring {
  /** As it was at the start. A setting that can be reloaded is read from `live`. */
  readonly config: KubeletConfig;
  readonly live: Reload;
  readonly ports: Ports;
  readonly observers: Observers;
  readonly plugins: PluginRegistry;
  /** The common options, with a logger that names the component. */
  common(component: string): Common;
}
