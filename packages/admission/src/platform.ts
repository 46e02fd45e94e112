import type { KubeNode, Pod, Verdict } from "@kubelet-ts/kube-model";

const OS = "linux";
const OS_LABEL = "kubernetes.io/os";

export function checkOperatingSystem({ metadata, spec }: Pod): Verdict | undefined {
  if ((metadata.labels?.[OS_LABEL] ?? OS) !== OS) {
    return {
      reason: "PodOSSelectorNodeLabelDoesNotMatch",
      message: `Failed to admit pod as the \`${OS_LABEL}\` label doesn't match node label`,
    };
  }
  if ((spec.os?.name ?? OS) === OS) return undefined;
  return { reason: "PodOSNotSupported", message: "Failed to admit pod as the OS field doesn't match node OS" };
}

/** The Node's status says what its runtime can do. */
export function checkRuntimeFeatures({ spec }: Pod, node: KubeNode): Verdict | undefined {
  const policy = spec.securityContext?.supplementalGroupsPolicy ?? "Merge";
  if (policy === "Merge" || node.status?.features?.supplementalGroupsPolicy) return undefined;
  return {
    reason: "SupplementalGroupsPolicyNotSupported",
    message: `SupplementalGroupsPolicy=${policy} is not supported in this node`,
  };
}
