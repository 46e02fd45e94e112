import { KubeletError, type Clock } from "@kubelet-ts/base";
import type { Container, Verdict } from "@kubelet-ts/kube-model";
import type { PlacementObserver } from "../observer.ts";
import { firstRefusal, sizedContainers, type Aligner } from "../reserve.ts";
import { byNarrowness, type NumaNodes, type TopologyHint } from "./hints.ts";
import type { Machine } from "./machine.ts";
import { bestCompromise, byCloseness, commonPreference, type NodeOrder } from "./merge.ts";

export interface TopologySettings {
  readonly policy: "best-effort" | "restricted" | "single-numa-node";
  readonly scope: "container" | "pod";
  readonly preferClosest?: boolean;
  /** Hints cost twice as much for each further node. The default is 8. */
  readonly maxNodes?: number;
}

const MISALIGNED: Verdict = {
  reason: "TopologyAffinityError",
  message: "Resources cannot be allocated with Topology locality",
};

/** Where a policy puts a request with these hints, or nothing if it refuses it. Pure. */
export function choosePlace(
  policy: TopologySettings["policy"],
  machine: NumaNodes,
  resources: readonly (readonly TopologyHint[])[],
  order: NodeOrder = byNarrowness,
): TopologyHint | undefined {
  const isAllowed = ({ nodes }: TopologyHint): boolean => policy !== "single-numa-node" || nodes.length === 1;
  const preference = commonPreference(
    machine,
    resources.map((hints) => hints.filter(isAllowed)),
    order,
  );
  if (preference) return { nodes: preference, preferred: true };
  return policy === "best-effort" ? { nodes: bestCompromise(machine, resources, order), preferred: false } : undefined;
}

export function createTopologyManager(
  { nodes }: Machine,
  { policy, scope, preferClosest, maxNodes = 8 }: TopologySettings,
  { onDecision, onAlignment, clock }: PlacementObserver & { clock: Clock },
): Aligner {
  if (nodes.length > maxNodes) {
    const remedy = "raise max-allowable-numa-nodes in topologyManagerPolicyOptions, or use the policy none";
    throw new KubeletError(
      "TOO_MANY_NUMA_NODES",
      `this machine has ${nodes.length} NUMA nodes, and the topology manager takes ${maxNodes}; ${remedy}`,
    );
  }
  const ids = nodes.map(({ id }) => id);
  const distance = (from: number, to: number): number => nodes[ids.indexOf(from)]?.distances[ids.indexOf(to)] ?? 0;
  const order = preferClosest ? byCloseness(distance) : byNarrowness;
  const boundaries = policy === "single-numa-node" ? (["numa_node"] as const) : [];

  return (pod, providers, reserve) => {
    function alignAsOne(containers: readonly Container[], subject?: Container): Verdict | undefined {
      const resources = providers.flatMap((provider) => [...(provider.hints?.(ids, pod, subject)?.values() ?? [])]);
      const place = choosePlace(policy, ids, resources, order);
      const refusal = place ? firstRefusal(containers, (container) => reserve(container, place)) : MISALIGNED;
      if (!place || !refusal) onDecision?.({ manager: "topology", scope, refused: !place, boundaries });
      return refusal;
    }

    const startedAtMs = clock.monotonicMs();
    const containers = sizedContainers(pod);
    const refusal =
      scope === "pod" ? alignAsOne(containers) : firstRefusal(containers, (each) => alignAsOne([each], each));
    onAlignment?.({ durationMs: clock.monotonicMs() - startedAtMs, refused: refusal !== undefined });
    return refusal;
  };
}
