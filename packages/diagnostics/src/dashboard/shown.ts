import { tryParseQuantity, type KubeNode } from "@kubelet-ts/kube-model";
import type { Explanation, Finding } from "../explain/report.ts";

/** What the Node's status says of the machine. */
export interface Machine {
  readonly cpuCores?: number;
  readonly memoryBytes?: number;
  readonly maxPods?: number;
  readonly system?: string;
  readonly kernel?: string;
  readonly architecture?: string;
  readonly runtime?: string;
  readonly kubelet?: string;
}

export function machineOf({ status: { capacity = {}, nodeInfo } = {} }: KubeNode): Machine {
  const amountOf = (resource: string): number | undefined => {
    const nanos = tryParseQuantity(capacity[resource] ?? "")?.nanos;
    return nanos === undefined ? undefined : Number(nanos / 1_000_000n) / 1000;
  };
  return {
    cpuCores: amountOf("cpu"),
    memoryBytes: amountOf("memory"),
    maxPods: amountOf("pods"),
    system: nodeInfo?.osImage,
    kernel: nodeInfo?.kernelVersion,
    architecture: nodeInfo?.architecture,
    runtime: nodeInfo?.containerRuntimeVersion,
    kubelet: nodeInfo?.kubeletVersion,
  };
}

function withoutOutput({ output, ...finding }: Finding): Finding & { withheld?: boolean } {
  return output === undefined ? finding : { ...finding, withheld: true };
}

/** Anyone on the machine can reach loopback, so text that could hold a secret goes no further than this. */
export function forAnyone({ troubles, pods, ...rest }: Explanation): Explanation {
  return {
    ...rest,
    troubles: troubles.map(withoutOutput),
    pods: pods.map((pod) => ({ ...pod, findings: pod.findings.map(withoutOutput) })),
  };
}
