import { createTasks, messageOf, onAbort, type Service } from "@kubelet-ts/base";
import { podKey, type Pod, type PodUid, type Wait } from "@kubelet-ts/kube-model";
import type { Job } from "./actions/job.ts";
import { perform } from "./actions/perform.ts";
import type { Context } from "./context.ts";
import { setbackOf, slotOf, type Action, type Plan } from "./plan/plan.ts";
import type { BroughtUp } from "./observer.ts";
import type { PodRecord, Work } from "./pod-record.ts";

export interface Executor extends Service {
  /** Starts the plan's actions and returns. The end of each is reported through `onEnd`. */
  execute(pod: Pod, record: PodRecord, plan: Plan): void;
}

const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 12_000;

function containerNameOf(action: Action): string | undefined {
  if ("container" in action) return action.container.name;
  return "instance" in action ? action.instance.name : undefined;
}

export function createExecutor(context: Context, onEnd: (uid: PodUid) => void): Executor {
  const { clock, logger } = context;
  const tasks = createTasks();

  async function attempt(job: Job, action: Action): Promise<Wait | void> {
    try {
      return await perform(job, action);
    } catch (error) {
      if (!job.signal.aborted) return { reason: "ActionFailed", message: `${action.kind}: ${messageOf(error)}` };
    }
  }

  function noteOutcome({ pod, record }: Job, action: Action, wait: Wait | void): void {
    const slot = slotOf(action);
    const last = setbackOf(record, action);
    if (!wait) return void record.setbacks.delete(slot);
    const failures = (last?.failures ?? 0) + 1;
    const delayMs = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), MAX_RETRY_MS);
    const retryAtMs = wait.retryAtMs ?? clock.monotonicMs() + delayMs;
    record.setbacks.set(slot, { of: action.kind, failures, wait: { ...wait, retryAtMs } });
    if (last?.wait.message === wait.message) return;
    logger.warn("Pod cannot go ahead", { pod: podKey(pod), slot, reason: wait.reason, message: wait.message });
  }

  function begin(pod: Pod, record: PodRecord, action: Action): void {
    const work: Work = { action, controller: new AbortController(), ended: false };
    record.work.set(slotOf(action), work);
    logger.debug(4, "Starting an action", { pod: podKey(pod), action: action.kind, slot: slotOf(action) });
    tasks.spawn(async (agentSignal) => {
      const detach = onAbort(agentSignal, () => work.controller.abort(agentSignal.reason));
      const { signal } = work.controller;
      const job = { context, pod, record, signal, broughtUp: (what: BroughtUp) => void (work.broughtUp = what) };
      const ended = context.onAction({ pod, kind: action.kind, containerName: containerNameOf(action) });
      const wait = await attempt(job, action);
      noteOutcome(job, action, wait);
      ended(wait ?? undefined);
      detach();
      work.ended = true;
      if (wait || signal.aborted || !work.broughtUp) record.stale = true;
      onEnd(pod.metadata.uid);
    });
  }

  return {
    execute(pod, record, { cancels, actions }) {
      for (const slot of cancels) {
        const { action, controller } = record.work.get(slot) ?? {};
        if (action?.kind === "start") record.notes.interrupted.add(action.instance.id);
        controller?.abort();
      }
      for (const action of actions) begin(pod, record, action);
    },
    run: (signal) => tasks.run(signal),
  };
}
