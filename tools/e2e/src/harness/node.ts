import { existsSync, readdirSync, rmSync } from "node:fs";
import {
  apiServerIsUp,
  containerdIsUp,
  daemon,
  facts,
  prepareKubelet,
  restartKubelet,
  until,
  writeCniConfig,
  type Daemon,
  type KubeletOptions,
} from "@kubelet-ts/dev/cluster";
import { core } from "./api.ts";
import { cutOffApiServer, reconnectApiServer } from "./partition.ts";

/** Ways to disturb the node. All is undone when the scenario ends. */
export interface NodeControl {
  readonly kubelet: Daemon;
  readonly containerd: Daemon;
  readonly apiServer: Daemon;
  /** Kills the kubelet with SIGKILL if it runs, starts it with these settings, and waits for /healthz. */
  restartKubelet(options?: KubeletOptions): Promise<void>;
  /** Kills the kubelet, starts the Go kubelet or ours in its place, and waits until that has a Ready Node. */
  swapKubelet(which: "go" | "ours", options?: Omit<KubeletOptions, "go">): Promise<void>;
  /** Waits until no pod is left, in the API or on the node. Earlier scenarios' pods may still be stopping. */
  emptied(): Promise<void>;
  startContainerd(): Promise<void>;
  startApiServer(): Promise<void>;
  cutOffApiServer(): Promise<void>;
  reconnectApiServer(): Promise<void>;
  removeCniConfig(): void;
  writeCniConfig(): void;
}

export async function isHealthy(): Promise<boolean> {
  const response = await fetch("http://127.0.0.1:10248/healthz", { headers: { connection: "close" } });
  return (await response.text()) === "ok" && response.ok;
}

async function isEmpty(): Promise<boolean> {
  const { items } = await core.listPodForAllNamespaces({ fieldSelector: `spec.nodeName=${facts.nodeName}` });
  const folders = "/var/lib/kubelet/pods";
  return items.length === 0 && (!existsSync(folders) || readdirSync(folders).length === 0);
}

export function controlNode(): NodeControl {
  const [kubelet, containerd, apiServer] = [daemon("kubelet"), daemon("containerd"), daemon("kube-apiserver")];
  return {
    kubelet,
    containerd,
    apiServer,
    async restartKubelet(options) {
      await kubelet.stop();
      await kubelet.start(prepareKubelet(options));
      await kubelet.waitFor("the kubelet's /healthz", isHealthy);
    },
    async swapKubelet(which, options) {
      await restartKubelet({ ...options, go: which === "go" });
      await kubelet.waitFor("the kubelet's /healthz", isHealthy);
    },
    async emptied() {
      await until("the node to have no pods", isEmpty);
    },
    startContainerd: () => containerd.start().then(containerdIsUp),
    startApiServer: () => apiServer.start().then(apiServerIsUp),
    cutOffApiServer,
    reconnectApiServer,
    removeCniConfig: () => rmSync(facts.cniConfig),
    writeCniConfig,
  };
}
