import { readFileSync, rmSync } from "node:fs";
import { until } from "@kubelet-ts/dev/cluster";
import { parseCpuList } from "@kubelet-ts/kube-model";
import { systemGrpc, type GrpcClient } from "@kubelet-ts/plugins";
import { PodResourcesLister } from "@kubelet-ts/plugins/pod-resources";
import type { V1Container } from "@kubernetes/client-node";
import type { TestNamespace } from "./namespace.ts";
import type { NodeControl } from "./node.ts";
import { container } from "./pods.ts";

export const CHECKPOINTS = {
  cpu: "/var/lib/kubelet/cpu_manager_state",
  memory: "/var/lib/kubelet/memory_manager_state",
} as const;

/** The reserved memory matches the cluster's eviction threshold. */
export const STATIC_POLICIES = {
  cpuManagerPolicy: "static",
  cpuManagerReconcilePeriod: "1s",
  reservedSystemCPUs: "0",
  memoryManagerPolicy: "Static",
  reservedMemory: [{ numaNode: 0, limits: { memory: "100Mi" } }],
};

export function checkpointOf(manager: keyof typeof CHECKPOINTS): {
  policyName: string;
  entries?: Record<string, unknown>;
} {
  return JSON.parse(readFileSync(CHECKPOINTS[manager], "utf8")) as ReturnType<typeof checkpointOf>;
}

/** The Go kubelet does not start on another policy's checkpoints, so they are removed before and after. */
export async function changingPolicies<T>(node: NodeControl, work: () => Promise<T>): Promise<T> {
  const clear = async (): Promise<void> => {
    await node.kubelet.stop();
    for (const path of Object.values(CHECKPOINTS)) rmSync(path, { force: true });
  };
  await node.emptied();
  await clear();
  try {
    return await work();
  } finally {
    await clear();
  }
}

/** Prints its CPUs and memory nodes as it starts, and whenever they change. */
const REPORT = `trap 'exit 0' TERM; while :; do
  now=$(awk '/_allowed_list/ {printf "%s ", $2}' /proc/self/status); [ "$now" = "$last" ] || echo $now; last=$now
  sleep 1 & wait; done`;

/** Guaranteed, if it is given a size. */
export function placed(cpu?: string, memory = "64Mi", fields: Partial<V1Container> = {}): V1Container {
  return container(REPORT, { resources: cpu ? { limits: { cpu, memory } } : undefined, ...fields });
}

export interface Place {
  readonly cpus: number[];
  readonly nodes: number[];
}

/** Where the kernel has let a `placed` container run, oldest first. */
export function placesOf(ns: TestNamespace, podName: string, containerName = "main"): Promise<Place[]> {
  return until(`${podName} to report its place`, async () => {
    const lines = (await ns.logs(podName, { container: containerName })).split("\n").filter(Boolean);
    const lists = lines.map((line) => line.split(" ").map((list) => parseCpuList(list) ?? []));
    return lists.length > 0 && lists.map(([cpus = [], nodes = []]) => ({ cpus, nodes }));
  });
}

export async function untilOnCpus(ns: TestNamespace, podName: string, cpus: readonly number[]): Promise<void> {
  await until(
    `${podName} to run on the CPUs ${cpus.join()}`,
    async () => (await placesOf(ns, podName)).at(-1)?.cpus.join() === cpus.join(),
  );
}

export const onlineCpus = (): number[] => parseCpuList(readFileSync("/sys/devices/system/cpu/online", "utf8")) ?? [];

export async function askPodResources<T>(call: (api: GrpcClient<typeof PodResourcesLister>) => Promise<T>): Promise<T> {
  const connection = systemGrpc.dial("/var/lib/kubelet/pod-resources/kubelet.sock");
  try {
    return await call(connection.client(PodResourcesLister));
  } finally {
    connection.close();
  }
}
