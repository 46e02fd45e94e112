import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { repositoryRoot } from "../paths.ts";
import { identify, isAlive, isRoot, onInterrupt, runAttached, type ProcessId } from "../processes.ts";
import { note } from "../progress.ts";
import type { ClusterPrograms } from "../toolchain/cluster-programs.ts";
import { createCgroups, delegateCgroups, destroyCgroups, planCgroups } from "./cgroups.ts";
import { inside, startInit } from "./namespaces.ts";
import {
  folderOf,
  insideVariable,
  loadCluster,
  saveCluster,
  type CgroupDriver,
  type Cluster,
  type KubeletKind,
} from "./record.ts";
import { clearGuest, requireGuest, startClusterUnit } from "./systemd.ts";

export interface ClusterRequest {
  readonly name: string;
  readonly programs: ClusterPrograms;
  readonly kubelet: KubeletKind;
  readonly cgroupDriver: CgroupDriver;
  readonly controlPlaneOnly?: boolean;
  /** Whether the cluster stays up after the work. */
  readonly keep: boolean;
}

export function requireHostRoot(): void {
  if (!isRoot()) throw new Failure("a cluster needs root, for its namespaces and cgroups: run this with sudo");
  if (process.env[insideVariable]) throw new Failure("this shell is inside a cluster: leave it first");
}

export function isAbandoned({ init, owner }: Cluster): boolean {
  return !isAlive(owner ?? init);
}

export function requireCluster(name: string): Cluster {
  requireHostRoot();
  const cluster = loadCluster(name);
  if (!cluster) throw new Failure(`no cluster named "${name}" is up; ./dev up starts one`);
  return cluster;
}

/** The mounts and network devices exist only in the cluster's namespaces, which end with their last process. */
export function removeCluster(name: string): void {
  const cluster = loadCluster(name);
  if (cluster?.cgroupDriver === "systemd") clearGuest();
  else if (cluster) destroyCgroups(cluster.cgroups);
  rmSync(folderOf(name), { recursive: true, force: true });
}

/** Runs one of the tasks in `tasks.ts`, which explains its own failure. */
export async function runTask(cluster: Cluster, task: "boot" | "restart-kubelet"): Promise<void> {
  const exitCode = await runAttached(inside(cluster, [process.execPath, join(import.meta.dirname, "tasks.ts"), task]));
  if (exitCode !== 0) throw new Failure(`the cluster "${cluster.name}" did not come up`);
}

function kubeletOf({ kubelet: kind, programs }: ClusterRequest): Cluster["kubelet"] {
  return { kind, program: kind === "go" ? programs.goKubelet : join(repositoryRoot, "apps/kubelet/bin/kubelet") };
}

async function startNamespaces(cluster: Cluster): Promise<ProcessId> {
  createCgroups(cluster.cgroups);
  const init = await startInit(cluster);
  delegateCgroups(cluster.cgroups);
  return init;
}

async function createCluster(request: ClusterRequest): Promise<Cluster> {
  const { name, programs, cgroupDriver, controlPlaneOnly } = request;
  if (cgroupDriver === "systemd") requireGuest();
  const own = (file: string): string => readFileSync(`/proc/self/${file}`, "utf8");
  const cgroups = planCgroups(`kubelet-ts-${name}`, own("cgroup"), own("mountinfo"));
  const planned = saveCluster({
    name,
    programs,
    cgroups,
    cgroupDriver,
    controlPlaneOnly,
    kubelet: kubeletOf(request),
    owner: identify(process.pid),
  });
  mkdirSync(join(folderOf(name), "log"));
  const init = await (cgroupDriver === "systemd" ? startClusterUnit() : startNamespaces(planned));
  const cluster = saveCluster({ ...planned, init });
  await runTask(cluster, "boot");
  return cluster;
}

function runtimeOf({ programs, cgroupDriver, controlPlaneOnly }: Cluster | ClusterRequest): string {
  if (controlPlaneOnly) return "the control plane of a guest";
  return `containerd ${programs.containerdVersion}${cgroupDriver === "systemd" ? " under systemd" : ""}`;
}

/** Claims the cluster of that name if it is up, and otherwise clears away whatever is left of one. */
function borrowCluster(request: ClusterRequest): Cluster | undefined {
  const { name } = request;
  const cluster = loadCluster(name);
  if (!cluster || isAbandoned(cluster)) {
    removeCluster(name);
    return undefined;
  }
  if (cluster.owner)
    throw new Failure(`process ${cluster.owner.pid} is using the cluster "${name}"; pass another --name`);
  const running = runtimeOf(cluster);
  if (running !== runtimeOf(request)) {
    throw new Failure(`the cluster "${name}" runs ${running}; remove it first: ./dev down --name ${name}`);
  }
  note(`Using the cluster "${name}", which is already up.`);
  return saveCluster({ ...cluster, kubelet: kubeletOf(request), owner: identify(process.pid) });
}

/**
 * Runs `work` with a cluster whose runtime and control plane are up. A cluster that was there before stays. A new one
 * is removed at the end unless it is to be kept, and always if it failed to start or the user interrupts.
 */
export async function withCluster<T>(request: ClusterRequest, work: (cluster: Cluster) => Promise<T>): Promise<T> {
  let cluster = borrowCluster(request);
  const borrowed = cluster !== undefined;
  const letGo = (keep: boolean): void => {
    if (cluster && (borrowed || keep)) saveCluster({ ...cluster, owner: undefined });
    else removeCluster(request.name);
  };
  const stopListening = onInterrupt(() => {
    if (!borrowed) note(`\nInterrupted: removing the cluster "${request.name}".`);
    letGo(false);
  });
  try {
    cluster ??= await createCluster(request);
    return await work(cluster);
  } finally {
    letGo(request.keep);
    stopListening();
  }
}
