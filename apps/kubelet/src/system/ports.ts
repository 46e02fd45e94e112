import { homedir } from "node:os";
import { createNotifier, systemClock, systemRandom, type Logger } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import { createCriClient, type CriCall } from "@kubelet-ts/cri-client";
import { systemDBus, systemHost, systemNetwork } from "@kubelet-ts/host";
import { systemGrpc } from "@kubelet-ts/plugins";
import type { Ports } from "../ports.ts";
import { systemApi } from "./api.ts";

/** The real ports. None connects until it is used. */
export async function systemPorts(config: KubeletConfig, version: string, logger: Logger): Promise<Ports> {
  const criCalls = createNotifier<CriCall>();
  return {
    clock: systemClock,
    random: systemRandom,
    host: systemHost,
    network: systemNetwork,
    dbus: systemDBus,
    grpc: systemGrpc,
    cri: createCriClient({
      endpoint: config.containerRuntimeEndpoint,
      imageEndpoint: config.imageServiceEndpoint || undefined,
      timeoutMs: config.runtimeRequestTimeout,
      onCall: criCalls.notify,
    }),
    onCriCall: criCalls.subscribe,
    load: {
      profiles: () => import("@kubelet-ts/diagnostics/profiles"),
      traces: () => import("@kubelet-ts/diagnostics/traces"),
    },
    api: config.kubeconfig ? await systemApi(config, version, logger) : undefined,
    loadCsi: () => import("@kubelet-ts/volume-manager/csi"),
    loadExplain: () => import("@kubelet-ts/diagnostics/explain"),
    loadDashboard: () => import("@kubelet-ts/diagnostics/dashboard"),
    loadStats: () => import("@kubelet-ts/stats"),
    loadPlacement: () => import("@kubelet-ts/resource-managers/placement"),
    loadPodResources: () => import("@kubelet-ts/resource-managers/pod-resources"),
    loadDevices: () => import("@kubelet-ts/resource-managers/devices"),
    loadDra: () => import("@kubelet-ts/resource-managers/dra"),
    loadShutdown: () => import("@kubelet-ts/eviction/shutdown"),
    userDirs: { workingDir: process.cwd(), homeDir: homedir() },
    logger,
    version,
  };
}
