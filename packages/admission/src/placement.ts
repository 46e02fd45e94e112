import { isStaticPod, type KubeNode, type Pod, type PodSpec, type Taint, type Verdict } from "@kubelet-ts/kube-model";

type Toleration = NonNullable<PodSpec["tolerations"]>[number];

interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

function integerOf(text: string | undefined): bigint | undefined {
  return text !== undefined && /^[+-]?\d{1,19}$/.test(text) ? BigInt(text) : undefined;
}

function holds({ key, operator, values = [] }: Requirement, facts: ReadonlyMap<string, string>): boolean {
  const value = facts.get(key);
  switch (operator) {
    case "In":
      return value !== undefined && values.includes(value);
    case "NotIn":
      return value === undefined || !values.includes(value);
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
    case "Gt":
    case "Lt": {
      const [actual, bound] = [integerOf(value), integerOf(values[0])];
      if (actual === undefined || bound === undefined || values.length > 1) return false;
      return operator === "Gt" ? actual > bound : actual < bound;
    }
    default:
      return false;
  }
}

function selects({ spec }: Pod, node: KubeNode): boolean {
  const labels = new Map(Object.entries(node.metadata?.labels ?? {}));
  const fields = new Map([["metadata.name", node.metadata?.name ?? ""]]);
  if (Object.entries(spec.nodeSelector ?? {}).some(([key, value]) => labels.get(key) !== value)) return false;
  const required = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  if (!required) return true;
  return required.nodeSelectorTerms.some(
    ({ matchExpressions = [], matchFields = [] }) =>
      matchExpressions.length + matchFields.length > 0 &&
      matchExpressions.every((requirement) => holds(requirement, labels)) &&
      matchFields.every((requirement) => holds(requirement, fields)),
  );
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
