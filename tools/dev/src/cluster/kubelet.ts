import { mkdirSync } from "node:fs";
import { run, type Argv } from "../processes.ts";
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

/** Kills the kubelet and starts it again. Returns once this new process has made the Node Ready. */
export async function restartKubelet(options?: KubeletOptions): Promise<void> {
  const kubelet = daemon("kubelet");
  const read = (path: string, ...object: string[]): Promise<string> =>
    run(["kubectl", "get", ...object, facts.nodeName, "--ignore-not-found", `--output=jsonpath={${path}}`]);
  const renewal = (): Promise<string> => read(".spec.renewTime", "--namespace=kube-node-lease", "lease");

  await kubelet.stop();
  const lastRenewal = await renewal();
  await kubelet.start(prepareKubelet(options));
  await kubelet.waitFor("the kubelet to renew its Lease", async () => (await renewal()) !== lastRenewal);
  await kubelet.waitFor(
    "the Node to be Ready",
    async () => (await read('.status.conditions[?(@.type=="Ready")].status', "node")) === "True",
  );
}
