import type { NodeCondition } from "@kubelet-ts/kube-model";

/** The Go kubelet's words for each condition. Its reason is `Kubelet` and the state; its event's, `Node` and the state. */
const PRESSURES = {
  MemoryPressure: {
    False: { state: "HasSufficientMemory", message: "kubelet has sufficient memory available" },
    True: { state: "HasInsufficientMemory", message: "kubelet has insufficient memory available" },
  },
  DiskPressure: {
    False: { state: "HasNoDiskPressure", message: "kubelet has no disk pressure" },
    True: { state: "HasDiskPressure", message: "kubelet has disk pressure" },
  },
  PIDPressure: {
    False: { state: "HasSufficientPID", message: "kubelet has sufficient PID available" },
    True: { state: "HasInsufficientPID", message: "kubelet has insufficient PID available" },
  },
} as const;

export type Pressure = keyof typeof PRESSURES;

export interface Health {
  readonly pressure: readonly Pressure[];
  /** Why the node is not ready. Empty if it is. */
  readonly problems: readonly string[];
}

export function isOwnCondition({ type }: NodeCondition): boolean {
  return type === "Ready" || Object.hasOwn(PRESSURES, type);
}

function findings({ pressure, problems }: Health): NodeCondition[] {
  const pressures = Object.entries(PRESSURES).map(([type, words]) => {
    const status = pressure.some((each) => each === type) ? "True" : "False";
    return { type, status, reason: `Kubelet${words[status].state}`, message: words[status].message };
  });
  const why = problems.length > 1 ? `[${problems.join(", ")}]` : problems[0];
  const ready =
    why === undefined
      ? { status: "True", reason: "KubeletReady", message: "kubelet is posting ready status" }
      : { status: "False", reason: "KubeletNotReady", message: why };
  return [...pressures, { type: "Ready", ...ready }];
}

/** Our conditions among those of others, each in the place that it has. Heartbeat times stay as they were. */
export function nodeConditions(present: readonly NodeCondition[], health: Health, now: string): NodeCondition[] {
  const ours = findings(health).map((condition) => {
    const before = present.find(({ type }) => type === condition.type);
    const lastTransitionTime = (before?.status === condition.status && before.lastTransitionTime) || now;
    return { ...condition, lastHeartbeatTime: before?.lastHeartbeatTime ?? now, lastTransitionTime };
  });
  const inPlace = present.map((condition) => ours.find(({ type }) => type === condition.type) ?? condition);
  return [...inPlace, ...ours.filter((condition) => !inPlace.includes(condition))];
}
