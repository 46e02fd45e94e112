// Real shortages, each confined to the cluster's own cgroup or to a small filesystem in memory.
import { mkdirSync, readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { currentCluster, run, until } from "@kubelet-ts/dev/cluster";
import type { V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import { core, nodeCondition, tryKubectl } from "./api.ts";
import { cgroupFolder } from "./host.ts";
import type { TestNamespace } from "./namespace.ts";
import type { NodeControl } from "./node.ts";
import { conditionOf, container, idleUntilKilled, isFinished } from "./pods.ts";

export const MIB = 2 ** 20;
export const SMALL_DISK = "/run/small-disk";
/** The Go kubelet measures disks once a minute. */
export const EVICTION_MS = 180_000;

/** Kubelet settings under which all pods together get only this much memory. */
export function podsGetMemory(mib: number): Record<string, unknown> {
  return { systemReserved: { memory: String(totalmem() - mib * MIB) } };
}

/** A script that takes this much memory in the background, and keeps it. */
export function eat(mib: number): string {
  return `{ head -c ${mib * MIB} /dev/zero; sleep 9999; } | tail &`;
}

/** The memory of all pods, as the kernel has it now. */
export function podsMemory(): { usageBytes: number; workingSetBytes: number } {
  const read = (file: string): string => readFileSync(`${cgroupFolder("memory", "/kubepods")}/${file}`, "utf8");
  const isV1 = currentCluster().cgroups.version === 1;
  const usageBytes = Number(read(isV1 ? "memory.usage_in_bytes" : "memory.current"));
  const idleCache = (isV1 ? /^total_inactive_file (\d+)/m : /^inactive_file (\d+)/m).exec(read("memory.stat"));
  return { usageBytes, workingSetBytes: usageBytes - Number(idleCache?.[1]) };
}

/** A pod that runs a script, with an emptyDir at /v, and then stays until it is evicted. */
export function doing(script: string, requests?: Record<string, string>): Partial<V1PodSpec> {
  const volumeMounts = [{ name: "v", mountPath: "/v" }];
  return {
    restartPolicy: "Never",
    containers: [container(`${script}\n${idleUntilKilled}`, { volumeMounts, resources: { requests } })],
    volumes: [{ name: "v", emptyDir: {} }],
  };
}

/**
 * Starts the well-behaved pod `neighbour`. The Go kubelet ranks a pod that has only just turned greedy by figures from
 * before, and so evicts the neighbour first unless that has a higher priority. Ours gets no such help.
 */
export async function startNeighbour(ns: TestNamespace, script = ""): Promise<void> {
  const priorityClassName = currentCluster().kubelet.kind === "go" ? "e2e-neighbour" : undefined;
  if (priorityClassName) await tryKubectl("create", "priorityclass", priorityClassName, "--value=1");
  await ns.start("neighbour", { ...doing(script), priorityClassName });
}

export async function expectCondition(condition: string): Promise<void> {
  await until(condition, async () => (await nodeCondition(condition))?.status === "True");
}

export async function expectEvicted(
  ns: TestNamespace,
  name: string,
  resource: string,
  condition: string,
): Promise<void> {
  const pod = await ns.wait(name, isFinished, EVICTION_MS);
  expect(pod.status).toMatchObject({ phase: "Failed", reason: "Evicted" });
  expect(pod.status?.message).toContain(`The node was low on resource: ${resource}. Threshold quantity: `);
  expect(conditionOf(pod, "DisruptionTarget")).toMatchObject({ status: "True", reason: "TerminationByKubelet" });
  await ns.event(name, "Evicted");
  await expectCondition(condition);
}

export async function deletePods({ name: namespace }: TestNamespace): Promise<void> {
  await core.deleteCollectionNamespacedPod({ namespace });
  await until("the pods to go", async () => (await core.listNamespacedPod({ namespace })).items.length === 0);
}

/** Runs `work` with the kubelet's root folder on a disk of 64 MiB and 2,000 inodes. */
export async function withSmallDisk(
  { ns, node }: { ns: TestNamespace; node: NodeControl },
  evictionHard: Record<string, string>,
  work: () => Promise<void>,
): Promise<void> {
  await node.emptied();
  mkdirSync(SMALL_DISK, { recursive: true });
  await run(["mount", "-t", "tmpfs", "-o", "size=64m,nr_inodes=2000", "tmpfs", SMALL_DISK]);
  try {
    const config = { evictionHard, volumeStatsAggPeriod: "1s", imageMinimumGCAge: "24h" };
    await node.restartKubelet({ flags: [`--root-dir=${SMALL_DISK}`], config });
    await work();
    await deletePods(ns);
  } finally {
    await node.kubelet.stop();
    await run(["umount", "--lazy", SMALL_DISK]);
  }
}
