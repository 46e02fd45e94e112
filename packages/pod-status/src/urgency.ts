import { isTerminalPhase, type PodStatus } from "@kubelet-ts/kube-model";
import { allContainerStatuses, showsRunningContainer } from "./build.ts";
import { ROUTINE_REASONS } from "./container-status.ts";
import { conditionOf } from "./ownership.ts";
import type { PodReport } from "./report.ts";

function showsTrouble(status: PodStatus): boolean {
  const routine: readonly unknown[] = Object.values(ROUTINE_REASONS);
  return allContainerStatuses(status).some(({ state }) => state?.waiting && !routine.includes(state.waiting.reason));
}

/** Whether a status is only a step of a start or a stop, which the next one will probably replace in a moment. */
export function isPassing(stage: PodReport["stage"], status: PodStatus, inApi: PodStatus | undefined): boolean {
  if (isTerminalPhase(status.phase)) return false;
  const sameReadiness = conditionOf(status, "Ready")?.status === (conditionOf(inApi, "Ready")?.status ?? "False");
  if (stage === "stopping") return sameReadiness || !showsRunningContainer(status);
  return status.phase === "Pending" && sameReadiness && !showsTrouble(status);
}
