import { existsSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { currentCluster, run } from "@kubelet-ts/dev/cluster";
import type { TestNamespace } from "./namespace.ts";

/** A new folder on the node, which goes with the cluster. */
export function nodeFolder(): string {
  return mkdtempSync("/run/e2e-");
}

export function readIfPresent(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** Under systemd each level is a slice whose name repeats those above it, and a container is a scope. */
function asUnits(path: string): string {
  const levels = path
    .split("/")
    .filter(Boolean)
    .map((level) => level.replaceAll("-", "_"));
  const unitOf = (level: string, depth: number): string =>
    /^[0-9a-f]{64}$/.test(level) ? `cri-containerd-${level}.scope` : `${levels.slice(0, depth + 1).join("-")}.slice`;
  return levels.map((level, depth) => `/${unitOf(level, depth)}`).join("");
}

/** A cgroup's folder in the hierarchy that has this controller. Give the path that the cgroupfs driver would use. */
export function cgroupFolder(controller: string, path: string): string {
  const { cgroups, cgroupDriver } = currentCluster();
  if (cgroupDriver === "systemd") return `/sys/fs/cgroup${asUnits(path)}`;
  return `/sys/fs/cgroup${cgroups.version === 1 ? `/${controller}` : ""}${path}`;
}

/** The IDs of the pod's sandboxes and containers, running or not, as containerd itself lists them. */
export async function runtimeIds(ns: TestNamespace, podName: string, containerName?: string): Promise<string[]> {
  const labels = {
    "pod.namespace": ns.name,
    "pod.name": podName,
    ...(containerName && { "container.name": containerName }),
  };
  const filter = Object.entries(labels).map(([key, value]) => `labels."io.kubernetes.${key}"=="${value}"`);
  const listed = await run(["ctr", "--namespace=k8s.io", "containers", "list", "--quiet", filter.join(",")]);
  return listed.split("\n").filter(Boolean);
}

/** What a pod's first `main` container printed, read from disk so that no API server or kubelet is needed. */
export function logOnDisk(ns: TestNamespace, podName: string): string {
  const folders = readdirSync("/var/log/pods").filter((folder) => folder.startsWith(`${ns.name}_${podName}_`));
  return folders.map((folder) => readIfPresent(`/var/log/pods/${folder}/main/0.log`)).join("");
}
