import { createLogger, createNotifier, createWakeup } from "@kubelet-ts/base";
import { createSeededRandom, createVirtualClock, type VirtualClock } from "@kubelet-ts/base/testing";
import { defaultConfig, type KubeletConfig, type LoadedConfig } from "@kubelet-ts/config";
import { inlineGzip } from "@kubelet-ts/container-logs/testing";
import type { CriCall } from "@kubelet-ts/cri-client";
import { createFakeRuntime, type FakeRuntime } from "@kubelet-ts/cri-client/testing";
import * as dashboard from "@kubelet-ts/diagnostics/dashboard";
import * as explain from "@kubelet-ts/diagnostics/explain";
import * as shutdown from "@kubelet-ts/eviction/shutdown";
import {
  createFakeDBus,
  createFakeHost,
  createFakeNetwork,
  type FakeDBus,
  type FakeHost,
  type FakeNetwork,
} from "@kubelet-ts/host/testing";
import type { ApiTransport } from "@kubelet-ts/kube-client";
import { createFakeApiServer, type FakeApiServer } from "@kubelet-ts/kube-client/testing";
import { createFakeGrpc, type FakeGrpc } from "@kubelet-ts/plugins/testing";
import * as placement from "@kubelet-ts/resource-managers/placement";
import * as podResources from "@kubelet-ts/resource-managers/pod-resources";
import * as devices from "@kubelet-ts/resource-managers/devices";
import * as dra from "@kubelet-ts/resource-managers/dra";
import * as stats from "@kubelet-ts/stats";
import * as csi from "@kubelet-ts/volume-manager/csi";
import { createKubelet } from "../create-kubelet.ts";

/** A machine, a runtime and an API server in memory, on which the real agent runs in virtual time. */
export interface SimulatedNode {
  readonly clock: VirtualClock;
  readonly host: FakeHost;
  readonly network: FakeNetwork;
  readonly dbus: FakeDBus;
  readonly grpc: FakeGrpc;
  readonly cri: FakeRuntime;
  readonly api: FakeApiServer;
  /** Every log line, file call, runtime call and write to the API, with its time. */
  readonly trace: readonly string[];
  boot(settings?: Partial<KubeletConfig>): Agent;
}

export interface Agent {
  /** Settles when the agent ends by itself. */
  readonly ended: Promise<void>;
  /** As `kill -9`: nothing that the agent does from now on reaches the outside. */
  crash(): Promise<void>;
  /** As SIGHUP, with files in which these settings differ from those of the boot. */
  reload(settings: Partial<KubeletConfig>): void;
}

export const MANIFESTS = "/etc/kubernetes/manifests";

/** The same calls, which fail once the agent is dead. */
function severable<Port extends object>(port: Port, isDead: () => boolean): Port {
  const entries = Object.entries(port).map(([name, call]: [string, (...args: unknown[]) => unknown]) => [
    name,
    (...args: unknown[]) => (isDead() ? Promise.reject(new Error("the agent is dead")) : call(...args)),
  ]);
  return Object.fromEntries(entries) as Port;
}

export function createSimulatedNode(seed: number): SimulatedNode {
  const clock = createVirtualClock();
  const random = createSeededRandom(seed);
  const host = createFakeHost({ clock });
  const network = createFakeNetwork({ clock });
  const dbus = createFakeDBus();
  const grpc = createFakeGrpc({ host, clock });
  const cri = createFakeRuntime({ clock, latencyMs: 5 });
  const api = createFakeApiServer({ clock, random });
  const trace: string[] = [];
  const note = (what: string): void => void trace.push(`${clock.monotonicMs()} ${what}`);
  host.now.makeDir(MANIFESTS);
  host.intercept = (operation, path) => note(`${operation} ${path}`);
  api.onRevision((revision) => note(JSON.stringify(revision)));

  function boot(settings: Partial<KubeletConfig> = {}): Agent {
    const config = {
      ...defaultConfig(),
      hostnameOverride: "node",
      kubeconfig: "kubeconfig",
      staticPodPath: MANIFESTS,
      ...settings,
    };
    const death = new AbortController();
    const isDead = (): boolean => death.signal.aborted;
    const criCalls = createNotifier<CriCall>();
    criCalls.subscribe(({ method, outcome }) => note(`${method} ${outcome}`));
    const { runtime, images } = cri.client({ onCall: criCalls.notify });
    const transport = (): ApiTransport => severable(api.transport(), isDead);
    const reloads = createWakeup(clock);
    let reread: LoadedConfig;
    const kubelet = createKubelet(config, {
      clock,
      random,
      network,
      grpc,
      dbus,
      host: { ...host, files: severable(host.files, isDead), mounts: severable(host.mounts, isDead) },
      cri: { runtime: severable(runtime, isDead), images: severable(images, isDead) },
      api: config.kubeconfig ? { main: transport(), heartbeat: transport() } : undefined,
      onCriCall: criCalls.subscribe,
      loadCsi: async () => csi,
      loadExplain: async () => explain,
      loadDashboard: async () => dashboard,
      loadStats: async () => stats,
      loadPlacement: async () => placement,
      loadPodResources: async () => podResources,
      loadDevices: async () => devices,
      loadDra: async () => dra,
      loadShutdown: async () => shutdown,
      nextConfig: (signal) => reloads.wait(signal).then(() => reread),
      gzip: inlineGzip,
      logger: createLogger({ format: "json", verbosity: () => 4, write: note, clock, pid: 1 }),
      version: "0.0.0",
    });
    const ended = kubelet.run(death.signal);
    return {
      ended,
      reload(changed) {
        reread = { kind: "run", config: { ...config, ...changed }, warnings: [] };
        reloads.wake();
      },
      crash() {
        death.abort();
        return clock.drive(ended);
      },
    };
  }

  return { clock, host, network, grpc, dbus, cri, api, trace, boot };
}
