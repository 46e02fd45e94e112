import type {
  Container,
  ObservedContainer,
  ObservedPod,
  ObservedSandbox,
  Pod,
  ProbeVerdicts,
  Wait,
} from "@kubelet-ts/kube-model";

/** The delay that a container's next crash will cost it. */
export interface CrashBackOff {
  /** The dead instance whose restart set this. */
  readonly afterId: string;
  /** A changed container starts with a clean record. */
  readonly definition: string;
  readonly delayMs: number;
  readonly setAtMs: number;
  /** The same moment on the monotonic clock. */
  readonly setAtMonotonicMs: number;
}

export interface CreateAction {
  readonly kind: "create";
  readonly container: Container;
  readonly sandbox: ObservedSandbox;
  /** Absent if no earlier instance is known. */
  readonly restartCount?: number;
  readonly backOff?: CrashBackOff;
}

export interface StopAction {
  readonly kind: "stop";
  readonly instance: ObservedContainer;
  /** On the monotonic clock. */
  readonly stopByMs: number;
  /** For the `Killing` event. */
  readonly message: string;
  /** It comes back whatever its exit code and restart policy. */
  readonly restart: boolean;
}

export type Action =
  | { readonly kind: "run-sandbox"; readonly attempt: number }
  | { readonly kind: "stop-sandbox"; readonly sandbox: ObservedSandbox }
  | { readonly kind: "remove-sandbox"; readonly sandbox: ObservedSandbox }
  | CreateAction
  | { readonly kind: "start"; readonly container: Container; readonly instance: ObservedContainer }
  | { readonly kind: "resize"; readonly container: Container; readonly instance: ObservedContainer }
  | { readonly kind: "pre-stop"; readonly instance: ObservedContainer; readonly stopByMs: number }
  | StopAction
  | { readonly kind: "post-stop"; readonly instance: ObservedContainer }
  | { readonly kind: "remove"; readonly instance: ObservedContainer };

/** What an action works on. A slot holds one action at a time. */
export type Slot = "sandbox" | `sandbox/${string}` | `container/${string}` | `removal/${string}`;

export const containerSlot = (name: string): Slot => `container/${name}`;

export function slotOf(action: Action): Slot {
  switch (action.kind) {
    case "run-sandbox":
      return "sandbox";
    case "stop-sandbox":
    case "remove-sandbox":
      return `sandbox/${action.sandbox.id}`;
    case "create":
      return containerSlot(action.container.name);
    case "remove":
      return `removal/${action.instance.id}`;
    case "start":
    case "resize":
    case "pre-stop":
    case "stop":
    case "post-stop":
      return containerSlot(action.instance.name);
  }
}

/** What has been done that the runtime's state does not show. Only `restartOwed` outlives a crash: the rest is repeated. */
export interface Notes {
  readonly crashBackOffs: ReadonlyMap<string, CrashBackOff>;
  /** A sandbox that died by itself looks like a stopped one, yet still holds its network. */
  readonly stoppedSandboxes: ReadonlySet<string>;
  /** Instances that have been told that they are stopping, with their `preStop` hook. */
  readonly preStopped: ReadonlySet<string>;
  readonly postStopped: ReadonlySet<string>;
  /** Instances that we stopped in order to restart them. */
  readonly restartOwed: ReadonlySet<string>;
}

/** The last failure in a slot. */
export interface Setback {
  readonly of: Action["kind"];
  readonly wait: Wait;
  /** In a row. */
  readonly failures: number;
}

export interface Policy {
  readonly firstCrashBackOffMs: number;
  readonly maxCrashBackOffMs: number;
  /** Dead instances kept for each container, besides its newest. */
  readonly deadInstancesKept: number;
  /** An instance that was created more recently is kept anyway. */
  readonly minDeadAgeMs: number;
  readonly hasPostStopHooks: boolean;
  /** Which of a running container's resources differ from its spec. */
  staleResources(pod: Pod, container: Container, instance: ObservedContainer): readonly ("cpu" | "memory")[];
}

/** All that a plan depends on. */
export interface Situation {
  readonly pod: Pod;
  readonly observed: ObservedPod;
  readonly probes: ProbeVerdicts;
  /** Actions whose effect `observed` may not show yet. */
  readonly working: ReadonlyMap<Slot, Action>;
  readonly setbacks: ReadonlyMap<Slot, Setback>;
  readonly notes: Notes;
  /** Reasons from outside for which no sandbox, or no container, may be made. Stopping is never held. */
  readonly holds: { readonly sandbox: readonly Wait[]; readonly containers: readonly Wait[] };
  readonly policy: Policy;
  readonly nowMs: number;
  readonly monotonicMs: number;
}

export interface Plan {
  readonly actions: Action[];
  readonly cancels: Slot[];
  readonly waits: Wait[];
  /** When running: the pod has ended. When stopping: nothing of it runs. */
  done: boolean;
}

export function emptyPlan(): Plan {
  return { actions: [], cancels: [], waits: [], done: false };
}

/** The failure that an action would follow. One of another kind says nothing of it: a stop never waits out a pull. */
export function setbackOf({ setbacks }: Pick<Situation, "setbacks">, action: Action): Setback | undefined {
  const setback = setbacks.get(slotOf(action));
  const applies = setback?.of === action.kind || (setback?.of === "start" && action.kind === "create");
  return applies ? setback : undefined;
}

/** Adds an action unless its slot is busy or backing off, and says whether the slot is now at work. */
export function propose(plan: Plan, situation: Situation, action: Action): boolean {
  const { working, monotonicMs } = situation;
  const slot = slotOf(action);
  const busy = working.has(slot) || plan.actions.some((other) => slotOf(other) === slot);
  const setback = setbackOf(situation, action)?.wait;
  if (setback && !busy && (setback.retryAtMs ?? 0) > monotonicMs) {
    plan.waits.push(setback);
    return false;
  }
  // The last failure stays on show during the next try, so that the pod's status does not flicker.
  if (setback) plan.waits.push({ ...setback, retryAtMs: undefined });
  if (!busy) plan.actions.push(action);
  return true;
}
