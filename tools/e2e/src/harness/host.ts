import { existsSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { request } from "node:https";
import { text } from "node:stream/consumers";
import { currentCluster, facts, run } from "@kubelet-ts/dev/cluster";
import type { TestNamespace } from "./namespace.ts";

/** A new folder on the node, which goes with the cluster. */
export function nodeFolder(): string {
  return mkdtempSync("/run/e2e-");
}

export function readIfPresent(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** A cgroup's folder in the hierarchy that has this controller. */
export function cgroupFolder(controller: string, path: string): string {
  return `/sys/fs/cgroup${currentCluster().cgroups.version === 1 ? `/${controller}` : ""}${path}`;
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

export interface Caller {
  readonly token?: string;
  readonly cert?: Buffer;
  readonly key?: Buffer;
}

export function certificateCaller(name: string): Caller {
  return { cert: readFileSync(`${facts.pki}/${name}.crt`), key: readFileSync(`${facts.pki}/${name}.key`) };
}

/** A GET on the kubelet's port 10250, by default with the API server's own client certificate. */
export function callKubelet(
  path: string,
  { token, cert, key }: Caller = certificateCaller("apiserver-kubelet-client"),
): Promise<{ status: number; body: string }> {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  // The kubelet's serving certificate is self-signed.
  const options = {
    host: facts.nodeIp,
    port: 10250,
    path,
    headers,
    cert,
    key,
    rejectUnauthorized: false,
    agent: false,
  };
  return new Promise((resolve, reject) => {
    request(options, (response) => resolve(text(response).then((body) => ({ status: response.statusCode ?? 0, body }))))
      .on("error", reject)
      .end();
  });
}
