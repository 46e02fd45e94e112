import { goQuote, type ContainerStatus, type Pod, type PodCondition, type PodStatus } from "@kubelet-ts/kube-model";
import { conditionOf } from "./ownership.ts";
import { incompleteInit, isSidecarStatus, type ContainerStatuses, type Outcome } from "./phase.ts";
import { hasStopped, type PodReport } from "./report.ts";

type Finding = Pick<PodCondition, "status" | "reason" | "message">;

export interface ConditionFacts {
  readonly report: PodReport;
  readonly containers: ContainerStatuses;
  /** How the pod has ended, or is about to. */
  readonly outcome: Outcome | undefined;
  readonly previous: PodStatus;
  /** Where others set the conditions of readiness gates. */
  readonly inApi: PodStatus | undefined;
  readonly now: string;
}

const TRUE: Finding = { status: "True" };
const listed = (statuses: ContainerStatus[]): string => `[${statuses.map(({ name }) => name).join(" ")}]`;

function initialized({ report, containers, outcome }: ConditionFacts): Finding {
  if (outcome === "Succeeded") return { status: "True", reason: "PodCompleted" };
  const incomplete = incompleteInit(report.pod, containers);
  if (incomplete.length === 0) return TRUE;
  const message = `containers with incomplete status: ${listed(incomplete)}`;
  return { status: "False", reason: "ContainersNotInitialized", message };
}

function containersReady({ report, containers, outcome }: ConditionFacts): Finding {
  if (outcome) return { status: "False", reason: outcome === "Succeeded" ? "PodCompleted" : "PodFailed" };
  const sidecars = containers.init.filter((status) => isSidecarStatus(report.pod, status));
  const unready = [...sidecars, ...containers.main].filter(({ ready }) => !ready);
  if (unready.length === 0) return TRUE;
  return {
    status: "False",
    reason: "ContainersNotReady",
    message: `containers with unready status: ${listed(unready)}`,
  };
}

function gatesReady({ spec }: Pod, find: (type: string) => PodCondition | undefined): Finding {
  const problems = (spec.readinessGates ?? []).flatMap(({ conditionType }) => {
    const [gate, status] = [`pod readiness gate ${goQuote(conditionType)}`, find(conditionType)?.status];
    if (status === undefined) return `corresponding condition of ${gate} does not exist.`;
    return status === "True" ? [] : `the status of ${gate} is not "True", but ${status}`;
  });
  return problems.length === 0
    ? TRUE
    : { status: "False", reason: "ReadinessGatesNotReady", message: problems.join(", ") };
}

function resizeConditions({ report, previous, now }: ConditionFacts): PodCondition[] {
  const { pending, inProgress } = hasStopped(report) ? {} : (report.resize ?? {});
  const probed = (type: string, fields: Partial<PodCondition>): PodCondition => {
    const before = conditionOf(previous, type);
    const same = before?.reason === fields.reason && before?.message === fields.message;
    return {
      type,
      status: "True",
      ...fields,
      observedGeneration: fields.observedGeneration ?? before?.observedGeneration,
      lastProbeTime: (same && before?.lastProbeTime) || now,
    };
  };
  const conditions: PodCondition[] = [];
  if (pending) {
    const { reason, message, generation: observedGeneration } = pending;
    conditions.push(probed("PodResizePending", { reason, message, observedGeneration }));
  }
  if (inProgress) {
    conditions.push(
      probed("PodResizeInProgress", inProgress.error ? { reason: "Error", message: inProgress.error } : {}),
    );
  }
  return conditions;
}

/** The conditions that the kubelet sets. A transition time moves only when the condition's status does. */
export function podConditions(facts: ConditionFacts): PodCondition[] {
  const { report, previous, inApi, now } = facts;
  const ofContainers = containersReady(facts);
  const beforeReady: PodCondition[] = [
    // A verdict's condition, such as `DisruptionTarget`, comes with the final phase that it explains.
    ...(report.verdict?.condition && hasStopped(report) ? [report.verdict.condition] : []),
    ...resizeConditions(facts),
    { type: "PodReadyToStartContainers", status: report.observed.sandboxes[0]?.ready ? "True" : "False" },
    { type: "Initialized", ...initialized(facts) },
  ];
  const afterReady: PodCondition[] = [
    { type: "ContainersReady", ...ofContainers },
    { type: "PodScheduled", ...TRUE },
  ];
  const gate = (type: string): PodCondition | undefined =>
    conditionOf({ conditions: [...beforeReady, ...afterReady] }, type) ?? conditionOf(inApi, type);
  const ready = { type: "Ready", ...(ofContainers.status === "True" ? gatesReady(report.pod, gate) : ofContainers) };

  return [...beforeReady, ready, ...afterReady].map((condition: PodCondition) => {
    const before = conditionOf(previous, condition.type);
    return {
      ...condition,
      observedGeneration: condition.observedGeneration ?? (report.pod.metadata.generation || undefined),
      lastTransitionTime: (before?.status === condition.status && before.lastTransitionTime) || now,
    };
  });
}
