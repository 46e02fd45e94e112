import { isDeepStrictEqual } from "node:util";
import {
  createBackOff,
  createNotifier,
  createWatched,
  messageOf,
  silentLogger,
  sleep,
  systemClock,
  untilAborted,
  type Service,
  type Watched,
} from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import { discardEvents, type PodUid } from "@kubelet-ts/kube-model";
import { systemGrpc, type GrpcListener, type PluginHandler } from "@kubelet-ts/plugins";
import { createOnDemand } from "../on-demand.ts";
import type { ResourceProvider } from "../provider.ts";
import { CHECKPOINT_PATH, DEVICES_ANNOTATION, KUBELET_SOCKET, PLUGIN_FOLDER } from "./names.ts";
import type { DeviceCapacity, DeviceContext, DevicePluginsOptions } from "./options.ts";
import { createSurvivors } from "./survivors.ts";

/** Serves `kubelet.sock`, and gives containers the devices of the plugins that register. */
export interface DevicePlugins extends ResourceProvider, Service {
  readonly capacity: Watched<DeviceCapacity>;
  /** For a plugin that comes through `plugins_registry`, with the type `DevicePlugin`. */
  readonly register: PluginHandler;
  /** Why plugins cannot register, if they cannot. */
  problem(): string | undefined;
}

const BLANK_CHECKPOINT = /^\{"Data":\{"PodDeviceEntries":null,"RegisteredDevices":\{\}\},"Checksum":\d+\}$/;

/** Whether no kubelet has run here, so that the extended resources of an existing Node are another machine's. */
export async function isNewMachine({ files }: Host = systemHost): Promise<boolean> {
  return (await files.stat(PLUGIN_FOLDER)) === undefined;
}

export function createDevicePlugins(options: DevicePluginsOptions = {}): DevicePlugins {
  const { load = () => import("./index.ts"), onRegistration = () => {}, onAllocation = () => {} } = options;
  const { events = discardEvents, grpc = systemGrpc, host = systemHost } = options;
  const { clock = systemClock, logger = silentLogger } = options;
  const capacity = createWatched<DeviceCapacity>({ capacity: {}, allocatable: {}, retired: [] }, isDeepStrictEqual);
  const changes = createNotifier<PodUid>();
  const survivors = createSurvivors();
  const ports = { onRegistration, onAllocation, events, grpc, host, clock, logger };
  const context: DeviceContext = { ...ports, survivors, report: capacity.set, wake: changes.notify };
  const manager = createOnDemand({
    checkpointPath: CHECKPOINT_PATH,
    isBlank: (text) => BLANK_CHECKPOINT.test(text),
    annotation: DEVICES_ANNOTATION,
    open: async (containers) => (await load()).openDeviceManager(context, containers),
    files: host.files,
  });
  let problem: string | undefined;

  /** A plugin registers again when its socket is removed, or when `kubelet.sock` is made anew. */
  async function listen(signal: AbortSignal): Promise<GrpcListener> {
    await host.files.makeDir(PLUGIN_FOLDER, { mode: 0o750 });
    for (const { name, kind } of await host.files.list(PLUGIN_FOLDER)) {
      if (kind === "socket") await host.files.remove(`${PLUGIN_FOLDER}/${name}`);
    }
    return grpc.listen(KUBELET_SOCKET, async () => [(await manager.load(signal)).registration]);
  }

  manager.spawn(async (signal) => {
    const backOff = createBackOff({ initialMs: 1000, maxMs: 60_000 });
    while (!signal.aborted) {
      try {
        const listener = await listen(signal);
        problem = undefined;
        await untilAborted(signal);
        await listener.close();
      } catch (error) {
        problem = `device plugins cannot register: ${messageOf(error)}`;
        logger.error("Cannot listen for device plugins", error, { socket: KUBELET_SOCKET });
        await sleep(clock, backOff.nextMs(), signal);
      }
    }
  });

  function reviewIf(hasChanged: boolean): void {
    if (hasChanged) manager.loaded()?.review();
  }

  return {
    run: manager.run,
    capacity,
    problem: () => problem,
    register: async (plugin, signal) => (await manager.load(signal)).register(plugin, signal),
    onChange: changes.subscribe,
    recover(containers, signal) {
      survivors.found(containers);
      return manager.recover(containers, signal);
    },
    holders: () => manager.loaded()?.holders() ?? [],
    obstacle(pod) {
      // Its sandbox is dead, so what is left of it is about to be stopped.
      reviewIf(survivors.forget(pod.metadata.uid));
      return manager.loaded()?.obstacle(pod);
    },
    hints: (machine, pod, container) => manager.loaded()?.hints(machine, pod, container) ?? new Map(),
    reserve(request) {
      reviewIf(survivors.identify(request.pod));
      return manager.loaded()?.reserve(request);
    },
    confirm: (pod, signal) => manager.loaded()?.confirm(pod, signal),
    async grant(pod, container, signal) {
      reviewIf(survivors.replace(pod, container));
      return manager.loaded()?.grant(pod, container, signal);
    },
    release(uid) {
      reviewIf(survivors.forget(uid));
      manager.loaded()?.release(uid);
    },
    holdings: (pod, container) => manager.loaded()?.holdings(pod, container) ?? {},
    allocatable: () => manager.loaded()?.allocatable() ?? {},
  };
}
