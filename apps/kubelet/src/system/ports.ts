import { homedir } from "node:os";
import { createNotifier, systemClock, systemRandom, type Logger } from "@kubelet-ts/base";
import { kubeletVersion, type KubeletConfig } from "@kubelet-ts/config";
import { createCriClient, type CriCall } from "@kubelet-ts/cri-client";
import { systemDBus, systemHost, systemNetwork } from "@kubelet-ts/host";
import { createHttp2Transport, loadKubeconfig } from "@kubelet-ts/kube-client";
import { systemGrpc } from "@kubelet-ts/plugins";
import type { Ports } from "../ports.ts";

async function connectApi(kubeconfig: string, version: string, logger: Logger): Promise<Ports["api"]> {
  if (process.env["HTTPS_PROXY"] || process.env["https_proxy"]) {
    logger.warn("HTTPS_PROXY has no effect: the API server is reached directly");
  }
  const userAgent = `kubelet/${kubeletVersion(version)} (linux/${systemHost.machine.architecture})`;
  const settings = { ...(await loadKubeconfig(kubeconfig, systemHost)), userAgent };
  const { host } = new URL(settings.server);
  return { main: createHttp2Transport(settings), heartbeat: createHttp2Transport(settings), host };
}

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
    api: config.kubeconfig ? await connectApi(config.kubeconfig, version, logger) : undefined,
    loadStats: () => import("@kubelet-ts/stats"),
    userDirs: { workingDir: process.cwd(), homeDir: homedir() },
    logger,
    version,
  };
}
