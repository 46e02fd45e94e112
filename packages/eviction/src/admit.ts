import { isCriticalPod, qosClass, type Pod, type Verdict } from "@kubelet-ts/kube-model";
import type { Pressure } from "./signals.ts";
import { EVICTED } from "./victim.ts";

function toleratesMemoryPressure({ spec: { tolerations = [] } }: Pod): boolean {
  return tolerations.some(
    ({ key, effect, operator, value }) =>
      (!key || key === "node.kubernetes.io/memory-pressure") &&
      (!effect || effect === "NoSchedule") &&
      (operator === "Exists" || !value),
  );
}

/** Under memory pressure alone, a pod that has a request may come: the scheduler has counted it. */
export function admitUnderPressure(pod: Pod, pressure: readonly Pressure[]): Verdict | undefined {
  if (pressure.length === 0 || isCriticalPod(pod)) return undefined;
  const onlyMemory = pressure.every((condition) => condition === "MemoryPressure");
  if (onlyMemory && (qosClass(pod) !== "BestEffort" || toleratesMemoryPressure(pod))) return undefined;
  return { reason: EVICTED, message: `The node had condition: [${pressure.join(" ")}]. ` };
}
