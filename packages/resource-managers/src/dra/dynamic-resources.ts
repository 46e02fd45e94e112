import { createNotifier, silentLogger, sleep, systemClock, type Service } from "@kubelet-ts/base";
import { systemHost } from "@kubelet-ts/host";
import { createLayout, discardEvents, type PodUid, type Wait } from "@kubelet-ts/kube-model";
import { systemGrpc, type PluginHandler } from "@kubelet-ts/plugins";
import { createOnDemand } from "../on-demand.ts";
import type { ResourceProvider } from "../provider.ts";
import { CLAIMS_ANNOTATION, type ClaimContext, type DynamicResourcesOptions } from "./options.ts";
import { createSliceWiper } from "./slices.ts";

/** Has drivers prepare the ResourceClaims of each pod before it starts, and unprepare them after the last has stopped. */
export interface DynamicResources extends ResourceProvider, Service {
  /** For the plugins of the type `DRAPlugin`. */
  readonly register: PluginHandler;
  /** For each prepared claim, its drivers. */
  inUse(): string[][];
}

const LOADING: Wait = { reason: "PreparingDynamicResources", message: "the state of the node's claims is being read" };
const LOAD_RETRY_MS = 5000;

export function createDynamicResources(options: DynamicResourcesOptions): DynamicResources {
  const { nodeName, client, layout = createLayout(), load = () => import("./index.ts") } = options;
  const { onOperation = () => {}, onCall = () => {}, events = discardEvents } = options;
  const { grpc = systemGrpc, host = systemHost, clock = systemClock, logger = silentLogger } = options;
  const changes = createNotifier<PodUid>();
  const slices = createSliceWiper({ nodeName, client, clock, logger });
  const checkpointPath = `${layout.rootDir}/dra_manager_state`;
  const ports = { client, onOperation, onCall, events, grpc, host, clock, logger };
  const context: ClaimContext = { ...ports, checkpointPath, slices, wake: changes.notify };
  const manager = createOnDemand({
    checkpointPath,
    isBlank: (text) => !text.includes("ClaimUID") && /"Checksum":\d+\}$/.test(text),
    annotation: CLAIMS_ANNOTATION,
    open: async (containers) => (await load()).openClaimManager(context, containers),
    files: host.files,
  });
  const loadingFor = new Set<PodUid>();
  manager.spawn(slices.run);

  function loadFor(uid: PodUid): Wait[] {
    if (loadingFor.has(uid)) return [LOADING];
    loadingFor.add(uid);
    manager.spawn(async (signal) => {
      await manager.load(signal).catch((error: unknown) => {
        logger.error("Cannot read the state of the node's claims", error);
        return sleep(clock, LOAD_RETRY_MS, signal);
      });
      loadingFor.delete(uid);
      changes.notify(uid);
    });
    return [LOADING];
  }

  return {
    run: manager.run,
    recover: manager.recover,
    register: async (plugin, signal) => (await manager.load(signal)).register(plugin, signal),
    onChange: changes.subscribe,
    inUse: () => manager.loaded()?.inUse() ?? [],
    holders: () => manager.loaded()?.holders() ?? [],
    reserve({ pod, adopted }) {
      if (adopted) manager.loaded()?.adopt(pod.metadata.uid);
      return undefined;
    },
    prepare: (pod) =>
      pod.spec.resourceClaims?.length ? (manager.loaded()?.prepare(pod) ?? loadFor(pod.metadata.uid)) : [],
    grant: async (pod, container) => manager.loaded()?.grant(pod, container),
    unprepare: (uid) => manager.loaded()?.unprepare(uid) ?? [],
    holdings: (pod, container) => manager.loaded()?.holdings(pod, container) ?? {},
  };
}
