import { KubernetesObjectApi, type KubernetesObject, type V1PodSpec } from "@kubernetes/client-node";
import { kubeConfig } from "./api.ts";
import type { TestNamespace } from "./namespace.ts";
import { podSpec } from "./pods.ts";

type Kind = "Deployment" | "StatefulSet" | "DaemonSet" | "Job";

/** Creates a controller's object named `app`, whose pods the scheduler places. */
export async function createWorkload(
  ns: TestNamespace,
  kind: Kind,
  spec: object,
  pod?: Partial<V1PodSpec>,
): Promise<void> {
  const labels = { app: kind };
  const object: KubernetesObject & { spec: object } = {
    apiVersion: kind === "Job" ? "batch/v1" : "apps/v1",
    kind,
    metadata: { name: "app", namespace: ns.name },
    spec: {
      ...(kind !== "Job" && { selector: { matchLabels: labels } }),
      template: { metadata: { labels }, spec: podSpec(pod) },
      ...spec,
    },
  };
  await KubernetesObjectApi.makeApiClient(kubeConfig).create(object);
}

export function rolledOut(ns: TestNamespace, kind: Kind): Promise<string> {
  return ns.kubectl("rollout", "status", `${kind}/app`, "--timeout=200s");
}
