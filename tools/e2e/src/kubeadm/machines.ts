import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { currentCluster, writeConfig, type Machine } from "@kubelet-ts/dev/cluster";
import { installedEtcdVersion } from "./images.ts";

/** Gives a machine the cluster's kubelet, and a `systemctl` with which kubeadm starts it. */
export function installKubelet(machine: Machine): void {
  const script = `#!/bin/sh\nexec '${process.execPath}' '${join(import.meta.dirname, "systemctl.ts")}' "$@"\n`;
  chmodSync(writeConfig(machine.path("/run/bin/systemctl"), script), 0o755);
  mkdirSync(machine.path("/etc/kubernetes/manifests"), { recursive: true });
  symlinkSync(currentCluster().kubelet.program, machine.path("/run/bin/kubelet"));
}

/** kubeadm's defaults, but for what a developer's machine needs. Returns the file's path on the machine. */
export async function writeInitConfig(machine: Machine, version: string, podSubnet: string): Promise<string> {
  const apiVersion = "kubeadm.k8s.io/v1beta4";
  // On a busy machine, a leader that is late with its renewal would exit.
  const unelected = { extraArgs: [{ name: "leader-elect", value: "false" }] };
  const documents = [
    {
      apiVersion,
      kind: "InitConfiguration",
      timeouts: { controlPlaneComponentHealthCheck: "15m", kubernetesAPICall: "5m" },
    },
    {
      apiVersion,
      kind: "ClusterConfiguration",
      kubernetesVersion: version,
      networking: { podSubnet },
      etcd: { local: { imageTag: await installedEtcdVersion() } },
      controllerManager: unelected,
      scheduler: unelected,
      // No CoreDNS is installed to make an image of.
      dns: { disabled: true },
    },
    {
      apiVersion: "kubelet.config.k8s.io/v1beta1",
      kind: "KubeletConfiguration",
      // From version 2 on containerd tells its own driver, so kubeadm's `systemd` can stay.
      ...(currentCluster().programs.containerdVersion.startsWith("1.") && { cgroupDriver: "cgroupfs" }),
      failSwapOn: false,
      evictionHard: { "memory.available": "100Mi" },
      imageGCHighThresholdPercent: 100,
    },
    // The size of the conntrack table is the host's, in every namespace.
    { apiVersion: "kubeproxy.config.k8s.io/v1alpha1", kind: "KubeProxyConfiguration", conntrack: { maxPerCore: 0 } },
  ];
  const path = `/run/kubeadm-${version}.yaml`;
  writeConfig(machine.path(path), documents.map((document) => `---\n${JSON.stringify(document)}\n`).join(""));
  return path;
}
