import { facts, restartKubelet, type KubeletOptions } from "@kubelet-ts/dev/cluster";
import { nodes } from "@kubelet-ts/kube-client";
import { api } from "../cluster/api.ts";
import { openWorkload, type Workload } from "../cluster/pods.ts";
import type { Recorder } from "../figures.ts";

/** Runs in a fresh cluster that has no kubelet yet. */
export type Trial = (record: Recorder) => Promise<void>;

export async function nodeIsReady(): Promise<boolean | undefined> {
  const node = await api.get(nodes, { name: facts.nodeName });
  return node?.status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True");
}

/** Takes one pod through its life, so that no figure includes an image pull. */
export async function warmUp(): Promise<Workload> {
  const workload = await openWorkload(api);
  await workload.start(["warm-up"]);
  await workload.remove(["warm-up"]);
  return workload;
}

export async function warmNode(options?: KubeletOptions): Promise<Workload> {
  await restartKubelet(options);
  return warmUp();
}
