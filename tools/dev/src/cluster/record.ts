import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import type { ProcessId } from "../processes.ts";
import type { ClusterPrograms } from "../toolchain/cluster-programs.ts";
import type { ClusterCgroups } from "./cgroups.ts";

/** Outside the cache and the checkout, so that deleting either never hides a running cluster from `./dev down`. */
const clustersFolder = "/var/opt/kubelet-ts";

export type KubeletKind = "ts" | "go";
export type CgroupDriver = "cgroupfs" | "systemd";

/** All that is needed to enter or remove a cluster. It is saved before anything that it names is created. */
export interface Cluster {
  readonly name: string;
  readonly cgroups: ClusterCgroups;
  /** With `systemd` the node is the whole of a guest, and has no namespaces or cgroup of its own. */
  readonly cgroupDriver: CgroupDriver;
  /** On the host, for the node that is a guest of the same name. */
  readonly controlPlaneOnly?: boolean;
  readonly programs: ClusterPrograms;
  readonly kubelet: { readonly kind: KubeletKind; readonly program: string };
  /** Process 1 of the cluster's namespaces, or under systemd the process of the cluster's unit. */
  readonly init?: ProcessId;
  /** The command that is starting or borrowing the cluster. If it dies before it lets go, the cluster is abandoned. */
  readonly owner?: ProcessId;
}

export function folderOf(name: string): string {
  if (!/^[a-z0-9][a-z0-9-]{0,39}$/.test(name)) {
    throw new Failure(`"${name}" cannot name a cluster: use up to 40 lower-case letters, digits and dashes`);
  }
  return join(clustersFolder, name);
}

export function clusterNames(): string[] {
  return existsSync(clustersFolder) ? readdirSync(clustersFolder) : [];
}

export function loadCluster(name: string): Cluster | undefined {
  const path = join(folderOf(name), "cluster.json");
  return existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as Cluster) : undefined;
}

export function saveCluster(cluster: Cluster): Cluster {
  const folder = folderOf(cluster.name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, "cluster.json.new"), JSON.stringify(cluster, undefined, 2));
  renameSync(join(folder, "cluster.json.new"), join(folder, "cluster.json"));
  return cluster;
}

/** Set for every process in a cluster, to its name. */
export const insideVariable = "KUBELET_TS_INSIDE";

/** The cluster that this process runs in. Whatever would harm a bare machine calls it first. */
export function currentCluster(): Cluster {
  const name = process.env[insideVariable];
  const cluster = name ? loadCluster(name) : undefined;
  if (!cluster) throw new Failure("this runs only inside a development cluster: use ./dev e2e or ./dev run");
  return cluster;
}
