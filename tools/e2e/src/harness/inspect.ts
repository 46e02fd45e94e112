import { readFileSync } from "node:fs";
import { currentCluster, facts, run, until } from "@kubelet-ts/dev/cluster";
import type {
  V1Container,
  V1LifecycleHandler,
  V1Pod,
  V1PodSpec,
  V1ResourceRequirements,
} from "@kubernetes/client-node";
import { core, strategicMerge } from "./api.ts";
import { cgroupFolder, nodeFolder, readIfPresent } from "./host.ts";
import type { TestNamespace } from "./namespace.ts";
import { container, statusOf, uidOf } from "./pods.ts";

export const MIB = 1024 * 1024;

export function containerIdOf(pod: V1Pod | undefined, name?: string): string {
  return statusOf(pod, name)?.containerID?.replace("containerd://", "") ?? "";
}

export function killTask(id: string): Promise<string> {
  return run(["ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=SIGKILL", id]);
}

export interface Limits {
  /** Shares on cgroup v1, and the weight on v2. */
  readonly cpuWeight: number;
  readonly cpuQuotaMicros: number;
  readonly cpuPeriodMicros: number;
  readonly memoryBytes: number;
  readonly pids: number;
}

/** What the kernel enforces on a pod, or on one of its containers. No limit is `Infinity`. */
export function limitsOf(pod: V1Pod, containerName?: string): Limits {
  const qos = pod.status?.qosClass === "Guaranteed" ? "" : `/${pod.status?.qosClass?.toLowerCase()}`;
  const path = `/kubepods${qos}/pod${uidOf(pod)}/${containerName ? containerIdOf(pod, containerName) : ""}`;
  const read = (file: string, word = 0): number => {
    const text = readFileSync(`${cgroupFolder(file.slice(0, file.indexOf(".")), path)}/${file}`, "utf8");
    const amount = Number(text.split(" ")[word]);
    return amount >= 0 && amount < 2 ** 62 ? amount : Infinity;
  };
  const isV1 = currentCluster().cgroups.version === 1;
  return {
    cpuWeight: read(isV1 ? "cpu.shares" : "cpu.weight"),
    cpuQuotaMicros: read(isV1 ? "cpu.cfs_quota_us" : "cpu.max"),
    cpuPeriodMicros: isV1 ? read("cpu.cfs_period_us") : read("cpu.max", 1),
    memoryBytes: read(isV1 ? "memory.limit_in_bytes" : "memory.max"),
    pids: read("pids.max"),
  };
}

/** On cgroup v2 each runtime has its own formula for turning shares into a weight, so only v1 is exact. */
export function withShares(shares: number): Partial<Limits> {
  return currentCluster().cgroups.version === 1 ? { cpuWeight: shares } : {};
}

export async function resize(
  ns: TestNamespace,
  podName: string,
  resources: Record<string, V1ResourceRequirements>,
  list: "containers" | "initContainers" = "containers",
): Promise<void> {
  const spec = { [list]: Object.entries(resources).map(([name, each]) => ({ name, resources: each })) };
  await core.patchNamespacedPodResize({ namespace: ns.name, name: podName, body: { spec } }, strategicMerge);
}

/** A file on the node in which a pod's containers note what happens to them, as `/v/journal`. */
export interface Journal {
  readonly folder: string;
  readonly volumes: V1PodSpec["volumes"];
  /** A container that has the journal's folder as /v. */
  container(name: string, script: string, fields?: Partial<V1Container>): V1Container;
  /** Runs until it is told to stop, and notes `start NAME`, `stopping NAME` and, after `onStop`, `stopped NAME`. */
  service(name: string, fields?: Partial<V1Container>, onStop?: string): V1Container;
  lines(): string[];
  has(line: string): Promise<unknown>;
}

/** The action of an exec probe or hook. */
export const shell = (script: string): V1LifecycleHandler => ({ exec: { command: ["sh", "-c", script] } });

export const note = (line: string): string => `echo ${line} >>/v/journal`;

/** A script that ends once the journal has the line. */
export const awaitNote = (line: string): string => `until grep -qx '${line}' /v/journal; do sleep 0.3; done`;

export function createJournal(): Journal {
  const folder = nodeFolder();
  const self: Journal = {
    folder,
    volumes: [{ name: "v", hostPath: { path: folder } }],
    container: (name, script, fields) =>
      container(script, { name, image: facts.image, volumeMounts: [{ name: "v", mountPath: "/v" }], ...fields }),
    service(name, fields, onStop = "true") {
      const stop = `trap '' TERM; ${note(`stopping ${name}`)}; ${onStop}; ${note(`stopped ${name}`)}; exit 0`;
      return self.container(name, `trap "${stop}" TERM; ${note(`start ${name}`)}; sleep 2147483647 & wait`, fields);
    },
    lines: () => readIfPresent(`${folder}/journal`).split("\n").filter(Boolean),
    has: (line) => until(`"${line}" in the journal`, () => self.lines().includes(line)),
  };
  return self;
}
