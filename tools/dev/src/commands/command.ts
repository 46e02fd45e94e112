import { Failure } from "../failure.ts";
import { containerdSuites, type ContainerdSeries } from "../toolchain/cluster-programs.ts";
import type { CgroupDriver, KubeletKind } from "../cluster/record.ts";
import { buildScopes, type BuildScope } from "../workspace.ts";

export interface Command {
  /** Its arguments, as the help shows them. */
  readonly usage: string;
  readonly summary: string;
  /** Returns the exit code. */
  run(args: string[]): Promise<number>;
}

/** The options of every command that starts a cluster, for `parseArgs`. */
export const clusterOptions = {
  name: { type: "string" },
  kubelet: { type: "string" },
  containerd: { type: "string" },
  build: { type: "string" },
  vm: { type: "boolean" },
  "cgroup-driver": { type: "string" },
} as const;

export const clusterOptionsHelp = `  --name NAME                Clusters of different names run side by side. KUBELET_TS_CLUSTER sets the default.
  --kubelet ts|go            Ours (the default), or Kubernetes' own.
  --containerd 2|1.7|1.6     By default 2.x on Debian, and the host's elsewhere.
  --build all|kubelet|none   Install and build everything (the default), build only the app, or do neither.
  --vm                       In a Debian guest under QEMU, with cgroup v2 and systemd.
  --cgroup-driver DRIVER     systemd (the default with --vm, and only there) or cgroupfs.`;

export interface ClusterChoices {
  readonly name: string;
  readonly kubelet: KubeletKind;
  readonly containerd?: ContainerdSeries;
  readonly build: BuildScope;
  readonly vm: boolean;
  readonly cgroupDriver: CgroupDriver;
}

function oneOf<T extends string>(option: string, value: string, allowed: readonly T[]): T {
  const choice = allowed.find((candidate) => candidate === value);
  if (!choice) throw new Failure(`--${option} is "${value}", but must be one of: ${allowed.join(", ")}`);
  return choice;
}

export function clusterName(given: string | undefined, fallback = "dev"): string {
  return given ?? (process.env["KUBELET_TS_CLUSTER"] || fallback);
}

export function readClusterChoices(
  values: Partial<Record<Exclude<keyof typeof clusterOptions, "vm">, string> & { vm: boolean }>,
  fallbackName?: string,
): ClusterChoices {
  const series = Object.keys(containerdSuites) as ContainerdSeries[];
  const driver = values["cgroup-driver"] ?? (values.vm ? "systemd" : "cgroupfs");
  return {
    name: clusterName(values.name, fallbackName),
    kubelet: oneOf("kubelet", values.kubelet ?? "ts", ["ts", "go"]),
    containerd:
      values.containerd === undefined ? undefined : oneOf("containerd", values.containerd.replace(/\.x$/, ""), series),
    build: oneOf("build", values.build ?? "all", buildScopes),
    vm: values.vm ?? false,
    cgroupDriver: oneOf("cgroup-driver", driver, ["systemd", "cgroupfs"]),
  };
}
