import type { PodCondition, PodStatus } from "@kubelet-ts/kube-model";

/** The rest of a status, such as `nominatedNodeName` or a field of a later release, belongs to others. */
const OWN_FIELDS = [
  "observedGeneration",
  "phase",
  "reason",
  "message",
  "hostIP",
  "hostIPs",
  "podIP",
  "podIPs",
  "startTime",
  "qosClass",
  "initContainerStatuses",
  "containerStatuses",
  "ephemeralContainerStatuses",
] as const satisfies readonly (keyof PodStatus)[];

const OWN_CONDITIONS = [
  "PodResizePending",
  "PodResizeInProgress",
  "PodReadyToStartContainers",
  "Initialized",
  "Ready",
  "ContainersReady",
  "PodScheduled",
];

const isOwnField = (field: string): boolean => (OWN_FIELDS as readonly string[]).includes(field);

/** A shared condition, such as `DisruptionTarget`, is ours only once we have set it. */
function ownTypes(ours: PodStatus): string[] {
  return [...new Set([...OWN_CONDITIONS, ...(ours.conditions ?? []).map(({ type }) => type)])];
}

export function conditionOf(status: PodStatus | undefined, type: string): PodCondition | undefined {
  return status?.conditions?.find((condition) => condition.type === type);
}

/** The part of a status that the kubelet writes, with its conditions in one fixed order. */
export function ownPart(status: PodStatus = {}, ours: PodStatus = {}): PodStatus {
  return {
    ...Object.fromEntries(Object.entries(status).filter(([field]) => isOwnField(field))),
    conditions: ownTypes(ours).flatMap((type) => conditionOf(status, type) ?? []),
  };
}

/** Our part, together with what others wrote in the API's copy. */
export function withOthersPart(ours: PodStatus, inApi: PodStatus = {}): PodStatus {
  const types = ownTypes(ours);
  return {
    ...Object.fromEntries(Object.entries(inApi).filter(([field]) => !isOwnField(field))),
    ...ours,
    conditions: [...(inApi.conditions ?? []).filter(({ type }) => !types.includes(type)), ...(ours.conditions ?? [])],
  };
}

/** The server leaves out empty lists and null times. */
const isNothing = (value: unknown): boolean => (Array.isArray(value) ? value.length === 0 : (value ?? null) === null);
const hasFields = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Runs several times for each event of a pod, so it copies nothing. */
function readsTheSame(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (!hasFields(one) || !hasFields(other)) return isNothing(one) && isNothing(other);
  for (const field in one) if (!readsTheSame(one[field], other[field])) return false;
  for (const field in other) if (!(field in one) && !isNothing(other[field])) return false;
  return true;
}

/** Whether a status holds exactly our part, whatever else is in it. */
export function holds(status: PodStatus | undefined, ours: PodStatus): boolean {
  return (
    OWN_FIELDS.every((field) => readsTheSame(status?.[field], ours[field])) &&
    ownTypes(ours).every((type) => readsTheSame(conditionOf(status, type), conditionOf(ours, type)))
  );
}

/**
 * A strategic merge patch that states our whole part. Unlike a difference it is right whatever the server holds, so it
 * needs no read beforehand, and a copy that was stale or a call that timed out cannot spoil it.
 */
export function statusPatch(ours: PodStatus, inApi: PodStatus = {}): object {
  const conditions = ours.conditions ?? [];
  const replacing = (list?: object[]): object[] | null => (list ? [...list, { $patch: "replace" }] : null);
  const unset = { reason: null, message: null, observedGeneration: null, lastProbeTime: null };
  const stated = conditions.map((condition) => ({
    ...unset,
    ...Object.fromEntries(Object.entries(condition).filter(([, value]) => value !== undefined)),
  }));
  const dropped = OWN_CONDITIONS.filter((type) => !conditionOf(ours, type)).map((type) => ({ type, $patch: "delete" }));
  return {
    ...Object.fromEntries(OWN_FIELDS.map((field) => [field, ours[field] ?? null])),
    // Repeating the phase could revive a pod that a controller has failed a moment ago.
    phase: ours.phase === inApi.phase ? undefined : ours.phase,
    hostIPs: replacing(ours.hostIPs),
    podIPs: replacing(ours.podIPs),
    "$setElementOrder/conditions": stated.length > 0 ? conditions.map(({ type }) => ({ type })) : undefined,
    // The server would take a deletion from a list that it does not have for an item of that list.
    conditions: inApi.conditions?.length ? [...stated, ...dropped] : stated,
  };
}
