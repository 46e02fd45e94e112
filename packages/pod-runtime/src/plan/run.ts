import {
  graceSeconds,
  hasEnded,
  isSidecar,
  latestInstance,
  type Container,
  type ObservedSandbox,
  type Wait,
} from "@kubelet-ts/kube-model";
import { needOf } from "./container.ts";
import { planGarbage } from "./garbage.ts";
import { containerSlot, emptyPlan, propose, setbackOf, type Plan, type Situation } from "./plan.ts";
import { hasRunItsCourse, usableSandbox } from "./restart.ts";
import { planTeardown } from "./stop.ts";

/** A sandbox that dies at once would otherwise be made again as fast as the runtime can go. */
const MIN_SANDBOX_GAP_MS = 1000;

/** How far a container may go, given the ones before it. */
type Turn = "start" | "create" | "none";

/** Plans one container, and says whether it is on its way to being started. */
function planContainer(
  plan: Plan,
  situation: Situation,
  container: Container,
  sandbox: ObservedSandbox,
  turn: Turn,
): boolean {
  const need = needOf(situation, container, sandbox);
  if (need.kind === "wait") plan.waits.push(need.wait);
  if (need.kind !== "action") return false;
  const { action } = need;
  if (action.kind !== "create" && action.kind !== "start") {
    propose(plan, situation, action);
    return false;
  }
  const slot = containerSlot(container.name);
  const itsTurn = turn === "start" || turn === action.kind;
  const allowed = situation.working.has(slot) || (itsTurn && situation.holds.containers.length === 0);
  if (allowed) return propose(plan, situation, action);
  const setback = setbackOf(situation, action)?.wait;
  if (setback) plan.waits.push({ ...setback, retryAtMs: undefined });
  return true;
}

/** Whether the containers after this init container may go ahead. */
function hasPassed(
  { pod, observed, probes, working, notes }: Situation,
  init: Container,
  sandbox: ObservedSandbox,
): boolean {
  const instance = latestInstance(observed, init.name);
  if (instance?.sandboxId !== sandbox.id) return false;
  if (!isSidecar(pod, init))
    return hasEnded(instance) && instance.exitCode === 0 && !notes.restartOwed.has(instance.id);
  return instance.state === "running" && !working.has(containerSlot(init.name)) && !!probes.get(instance.id)?.started;
}

/** Plans the init containers, and says whether the main ones may go ahead. */
function planInit(plan: Plan, situation: Situation, sandbox: ObservedSandbox): boolean {
  const { pod, observed } = situation;
  const inits = pod.spec.initContainers ?? [];
  // A container in this sandbox proves that all before it passed, even if they have since crashed or been removed.
  const reached = [...inits, ...pod.spec.containers].findLastIndex(({ name }) =>
    observed.containers.some((instance) => instance.name === name && instance.sandboxId === sandbox.id),
  );
  for (const [index, init] of inits.entries()) {
    const present = latestInstance(observed, init.name)?.sandboxId === sandbox.id;
    const passed = hasPassed(situation, init, sandbox);
    if (index >= reached || isSidecar(pod, init) || (present && passed)) {
      planContainer(plan, situation, init, sandbox, "start");
    }
    if (index >= reached && !passed) return false;
  }
  return true;
}

/** Containers are created side by side and started in order. A `postStart` hook holds back even the creation. */
function planMain(plan: Plan, situation: Situation, sandbox: ObservedSandbox): void {
  let turn: Turn = "start";
  for (const container of situation.pod.spec.containers) {
    if (!planContainer(plan, situation, container, sandbox, turn)) continue;
    turn = turn === "none" || container.lifecycle?.postStart ? "none" : "create";
  }
}

function planNewSandbox(plan: Plan, situation: Situation): void {
  const { pod, observed, holds, nowMs, monotonicMs } = situation;
  const cleared = planTeardown(plan, situation, { stopByMs: monotonicMs + graceSeconds(pod) * 1000, restart: true });
  if (!cleared) return;
  plan.waits.push(...holds.sandbox.filter((wait) => !holds.containers.includes(wait)));
  if (holds.sandbox.length > 0) return;
  const ageMs = Math.abs(nowMs - (observed.sandboxes[0]?.createdAtMs ?? -Infinity));
  if (ageMs < MIN_SANDBOX_GAP_MS) {
    const retryAtMs = monotonicMs + MIN_SANDBOX_GAP_MS - ageMs;
    plan.waits.push({
      reason: "SandboxBackOff",
      message: "the last sandbox was lost as soon as it was made",
      retryAtMs,
    });
    return;
  }
  const attempt = Math.max(-1, ...observed.sandboxes.map((sandbox) => sandbox.attempt)) + 1;
  propose(plan, situation, { kind: "run-sandbox", attempt });
}

/**
 * A container that we stopped in order to restart it is waiting, not terminated. Where the restart policy makes an end
 * final, the API server refuses every later status that shows it running.
 */
export function owedRestarts({ pod, observed, notes }: Pick<Situation, "pod" | "observed" | "notes">): Wait[] {
  if ((pod.spec.restartPolicy ?? "Always") === "Always") return [];
  return pod.spec.containers.flatMap(({ name }) => {
    // The restart is owed until its instance has started, not merely been created.
    const lastRun = observed.containers.find((instance) => instance.name === name && instance.state !== "created");
    const owed = lastRun && hasEnded(lastRun) && notes.restartOwed.has(lastRun.id);
    return owed ? [{ reason: "ContainerCreating", message: "", container: name }] : [];
  });
}

/** What to do now to bring a pod closer to its spec. Pure. */
export function planRun(situation: Situation): Plan {
  const { pod, observed, working, holds } = situation;
  const plan = emptyPlan();
  if (hasRunItsCourse(situation)) return { ...plan, done: true };
  plan.waits.push(...holds.containers);

  const sandboxWork = working.get("sandbox");
  const sandbox = usableSandbox(pod, observed);
  if (sandboxWork) propose(plan, situation, sandboxWork);
  else if (!sandbox) planNewSandbox(plan, situation);
  else {
    if (planInit(plan, situation, sandbox)) planMain(plan, situation, sandbox);
    for (const ephemeral of pod.spec.ephemeralContainers ?? [])
      planContainer(plan, situation, ephemeral, sandbox, "start");
    // Clean-up must not compete with a start.
    if (plan.actions.length === 0 && working.size === 0) planGarbage(plan, situation);
  }
  plan.waits.push(...owedRestarts(situation));
  return plan;
}
