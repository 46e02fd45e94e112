import type { Registry } from "./registry.ts";

export interface Identity {
  nodeName: string;
  /** As in the Node's status, such as `v1.34.3`. */
  kubeletVersion: string;
  /** In Go's spelling, such as `amd64`. */
  architecture: string;
  cgroupVersion: 1 | 2;
}

export function addIdentityGauges(registry: Registry, identity: Identity): void {
  const { nodeName, kubeletVersion, architecture, cgroupVersion } = identity;
  const [, major = "", minor = ""] = /^v(\d+)\.(\d+)/.exec(kubeletVersion) ?? [];
  // Prometheus takes an empty label for an absent one.
  const unknown = { build_date: "", compiler: "", git_commit: "", git_tree_state: "", go_version: "" };
  const build = { ...unknown, git_version: kubeletVersion, major, minor, platform: `linux/${architecture}` };

  registry.gauge("kubelet_node_name", "Always 1; the label is the node's name.", ["node"], () => [[[nodeName], 1]]);
  registry.gauge("kubernetes_build_info", "Always 1; the labels describe this build.", Object.keys(build), () => [
    [Object.values(build), 1],
  ]);
  registry.gauge("kubelet_cgroup_version", "The machine's cgroup version.", [], () => [[[], cgroupVersion]]);
}
