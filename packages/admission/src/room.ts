import { isCriticalPod, type Pod, type ResourceList, type Verdict } from "@kubelet-ts/kube-model";
import { checkHostPorts } from "./ports.ts";
import { planPreemption } from "./preemption.ts";
import { findShortages, shortageVerdict } from "./resources.ts";

/** The other pods that have a claim on the node. */
export interface Occupancy {
  readonly staying: readonly Pod[];
  /** Being torn down. They hold their resources and ports until that ends. */
  readonly leaving: readonly Pod[];
  /** Waiting for the room that the leaving pods hold. */
  readonly queued: readonly Pod[];
}

export type Room =
  | { readonly kind: "free" }
  | { readonly kind: "soon"; readonly victims: readonly Pod[]; readonly obstacle: Verdict }
  | { readonly kind: "none"; readonly verdict: Verdict };

/** Whether a pod's resources and host ports are free now, will be once some pods have gone, or will not. */
export function findRoom(pod: Pod, { staying, leaving, queued }: Occupancy, allocatable: ResourceList): Room {
  const obstacleAmong = (others: readonly Pod[]): Verdict | undefined => {
    const [shortage] = findShortages(pod, others, allocatable);
    return shortage ? shortageVerdict(shortage) : checkHostPorts(pod, others);
  };
  const critical = isCriticalPod(pod);
  const eventual = [...staying, ...(critical ? queued.filter(isCriticalPod) : queued)];
  const lasting = obstacleAmong(eventual);
  if (!lasting) {
    const obstacle = leaving.length > 0 ? obstacleAmong([...staying, ...leaving]) : undefined;
    return obstacle ? { kind: "soon", victims: [], obstacle } : { kind: "free" };
  }
  if (!critical) return { kind: "none", verdict: lasting };

  const portClash = checkHostPorts(pod, eventual);
  if (portClash) return { kind: "none", verdict: portClash };
  const plan = planPreemption(pod, staying, findShortages(pod, eventual, allocatable));
  if (plan.kind === "impossible") return { kind: "none", verdict: plan.verdict };
  return { kind: "soon", victims: plan.victims, obstacle: lasting };
}
