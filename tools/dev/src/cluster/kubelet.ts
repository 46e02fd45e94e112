import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { get } from "node:https";
import { text } from "node:stream/consumers";
import { Failure } from "../failure.ts";
import type { Argv } from "../processes.ts";
import { daemon, flags } from "./daemon.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";
import { currentCluster } from "./record.ts";

export interface KubeletOptions {
  /** Runs the Go kubelet, whichever one the cluster was started with. */
  readonly go?: boolean;
  /** Replaces top-level fields of the cluster's KubeletConfiguration. */
  readonly config?: Readonly<Record<string, unknown>>;
  readonly flags?: readonly string[];
  /** Leaves out the kubeconfig, and the webhooks that need one. */
  readonly standalone?: boolean;
}

const usualConfig = {
  apiVersion: "kubelet.config.k8s.io/v1beta1",
  kind: "KubeletConfiguration",
  authentication: { x509: { clientCAFile: `${facts.pki}/ca.crt` } },
  clusterDNS: ["10.96.0.10"],
  clusterDomain: "cluster.local",
  staticPodPath: facts.manifests,
  volumePluginDir: "/run/flex-volume-plugins",
  // The rest suits a developer's machine, which may have swap, a full disk or no CAP_SYS_RESOURCE.
  failSwapOn: false,
  oomScoreAdj: 0,
  evictionHard: { "memory.available": "100Mi", "nodefs.available": "10Mi", "imagefs.available": "10Mi" },
  imageGCHighThresholdPercent: 100,
};

const standaloneConfig = {
  authentication: { ...usualConfig.authentication, webhook: { enabled: false } },
  authorization: { mode: "AlwaysAllow" },
};

/** Writes the configuration file, and returns the command line that starts the cluster's kubelet with it. */
export function prepareKubelet(options: KubeletOptions = {}, configPath: string = facts.kubeletConfig): Argv {
  const { kubelet, programs, cgroupDriver } = currentCluster();
  const program = options.go ? programs.goKubelet : kubelet.program;
  mkdirSync(facts.manifests, { recursive: true });
  writeConfig(configPath, {
    ...usualConfig,
    cgroupDriver,
    ...(options.standalone && standaloneConfig),
    ...options.config,
  });
  const api = options.standalone ? [] : flags({ kubeconfig: facts.kubeletKubeconfig });
  return [program, ...flags({ config: configPath, "node-ip": facts.nodeIp }), ...api, ...(options.flags ?? [])];
}

interface LeaseOrNode {
  readonly spec?: { readonly renewTime?: string };
  readonly status?: { readonly conditions?: readonly { readonly type: string; readonly status: string }[] };
}

/** Empty if there is no such object. Polling with kubectl would starve an emulated guest. */
async function readObject(path: string): Promise<LeaseOrNode> {
  const files = ["ca.crt", "apiserver-kubelet-client.crt", "apiserver-kubelet-client.key"];
  const [ca, cert, key] = files.map((file) => readFileSync(`${facts.pki}/${file}`));
  const request = get(`https://127.0.0.1:6443${path}`, { ca, cert, key, agent: false });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  const body = await text(response);
  if (response.statusCode === 404) return {};
  if (response.statusCode !== 200) throw new Failure(`the API server answered ${path} with ${body}`);
  return JSON.parse(body) as LeaseOrNode;
}

/** Kills the kubelet and starts it again. Returns once this new process has made the Node Ready. */
export async function restartKubelet(options?: KubeletOptions): Promise<void> {
  const kubelet = daemon("kubelet");
  const lease = `/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/${facts.nodeName}`;
  const renewal = async (): Promise<string | undefined> => (await readObject(lease)).spec?.renewTime;
  const isReady = async (): Promise<boolean | undefined> => {
    const { status } = await readObject(`/api/v1/nodes/${facts.nodeName}`);
    return status?.conditions?.some((each) => each.type === "Ready" && each.status === "True");
  };

  await kubelet.stop();
  const lastRenewal = await renewal();
  await kubelet.start(prepareKubelet(options));
  await kubelet.waitFor("the kubelet to renew its Lease", async () => (await renewal()) !== lastRenewal);
  await kubelet.waitFor("the Node to be Ready", isReady);
}
