import { createLimiter, silentLogger, systemClock, systemRandom, type Limiter } from "@kubelet-ts/base";
import { systemHost } from "@kubelet-ts/host";
import { createLayout, discardEvents } from "@kubelet-ts/kube-model";
import { readKernelFacts, type KernelFacts } from "./kernel.ts";
import { DEFAULT_SETTINGS, type ApiObjects, type PodRuntimeOptions, type PodRuntimeSettings } from "./options.ts";
import { createUserNamespaces, type UserNamespaces } from "./user-namespaces.ts";

/** The options with their defaults, and what all pods share. */
export interface Context extends Required<Omit<PodRuntimeOptions, "settings">> {
  readonly settings: PodRuntimeSettings;
  readonly starts: Limiter;
  /** For what is left once a pod's containers have exited. Containers themselves are stopped without queueing. */
  readonly tearDowns: Limiter;
  readonly userNamespaces: UserNamespaces;
  kernel(): Promise<KernelFacts>;
}

/** A start that takes longer is waiting on something other than the processor. */
const MAX_START_SLOT_MS = 3000;
/** Each runs network plugins and the like, and a whole node's worth at once starves everything else on it. */
const TEAR_DOWNS = { slots: 4, maxHoldMs: 1000 };

const NO_API_SERVER = { kind: "unknown", message: "this node has no API server" } as const;
const STANDALONE: ApiObjects = {
  configMap: async () => NO_API_SERVER,
  secret: async () => NO_API_SERVER,
  services: { list: () => [], synced: { get: () => true } },
  runtimeHandler: async () => NO_API_SERVER,
};

export function createContext(options: PodRuntimeOptions): Context {
  const { host = systemHost, clock = systemClock, layout = createLayout() } = options;
  const settings = { ...DEFAULT_SETTINGS, ...options.settings };
  let kernel: KernelFacts | undefined;
  return {
    ...options,
    host,
    clock,
    layout,
    settings,
    objects: options.objects ?? STANDALONE,
    hardware: options.hardware ?? { grant: async () => ({}), hasExclusiveCpus: () => false },
    hooks: options.hooks ?? {},
    onAction: options.onAction ?? (() => () => {}),
    events: options.events ?? discardEvents,
    random: options.random ?? systemRandom,
    logger: options.logger ?? silentLogger,
    starts: createLimiter({ slots: settings.concurrentStarts, maxHoldMs: MAX_START_SLOT_MS, clock }),
    tearDowns: createLimiter({ ...TEAR_DOWNS, clock }),
    userNamespaces: createUserNamespaces(host.files, layout, settings.idsPerPod),
    kernel: async () => (kernel ??= await readKernelFacts(host)),
  };
}
