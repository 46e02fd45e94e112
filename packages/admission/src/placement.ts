import {
  isStaticPod,
  selectsNode,
  type KubeNode,
  type Pod,
  type PodSpec,
  type Taint,
  type Verdict,
} from "@kubelet-ts/kube-model";

type Toleration = NonNullable<PodSpec["tolerations"]>[number];

function selects({ spec }: Pod, node: KubeNode): boolean {
  if (Object.entries(spec.nodeSelector ?? {}).some(([key, value]) => node.metadata?.labels?.[key] !== value))
    return false;
  const required = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  return !required || selectsNode(required, node);
}

function tolerates({ key, operator, value = "", effect }: Toleration, taint: Taint): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  return operator === "Exists" || ((operator || "Equal") === "Equal" && value === (taint.value ?? ""));
}

function isRepelled(pod: Pod, node: KubeNode): boolean {
  // The control plane is made of static pods, and must start on a node that is tainted for the lack of it.
  if (isStaticPod(pod)) return false;
  return (node.spec?.taints ?? []).some(
    (taint) => taint.effect === "NoExecute" && !pod.spec.tolerations?.some((each) => tolerates(each, taint)),
  );
}

function failed(predicate: string, why: string): Verdict {
  return { reason: predicate, message: `Predicate ${predicate} failed: ${why}` };
}

/** The checks that rest on the Node's name, labels and taints. */
export function checkPlacement(pod: Pod, node: KubeNode): Verdict | undefined {
  if (!selects(pod, node)) return failed("NodeAffinity", "node(s) didn't match Pod's node affinity/selector");
  if (pod.spec.nodeName && pod.spec.nodeName !== node.metadata?.name) {
    return failed("NodeName", "node(s) didn't match the requested node name");
  }
  if (isRepelled(pod, node)) return failed("TaintToleration", "node(s) had taints that the pod didn't tolerate");
  return undefined;
}
