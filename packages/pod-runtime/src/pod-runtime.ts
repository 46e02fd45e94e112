import { createNotifier, type Service, type Subscribe } from "@kubelet-ts/base";
import {
  allContainers,
  describePod,
  latestInstance,
  NOTHING_OBSERVED,
  podReference,
  type ObservedContainer,
  type ObservedPod,
  type Pod,
  type PodUid,
  type ProbeVerdicts,
  type Progress,
  type Wait,
} from "@kubelet-ts/kube-model";
import { removeContainer, removePod } from "./actions/remove.ts";
import { resizeSandbox } from "./actions/resize.ts";
import { createContext } from "./context.ts";
import { discoverPods, runningPods, type FoundPod, type RunningPod } from "./discovery.ts";
import { exec, type ExecResult } from "./exec.ts";
import { createExecutor } from "./executor.ts";
import { reviewNews, type News } from "./news.ts";
import { createObserver } from "./observer.ts";
import { announceOomKills } from "./oom.ts";
import { loadOwedRestarts } from "./owed-restarts.ts";
import type { PodRuntimeOptions } from "./options.ts";
import { containerSlot, type Plan, type Policy, type Situation } from "./plan/plan.ts";
import { hasRunItsCourse } from "./plan/restart.ts";
import { owedRestarts, planRun } from "./plan/run.ts";
import { planStop } from "./plan/stop.ts";
import { createPodRecord, pruneNotes, type PodRecord } from "./pod-record.ts";
import { sizeOf, staleResources } from "./resizing.ts";

export interface SyncInputs {
  readonly probes: ProbeVerdicts;
  /** Reasons for which no new sandbox, or no new container, may be made yet. One that holds both is in both. */
  readonly holds?: { readonly sandbox?: readonly Wait[]; readonly containers?: readonly Wait[] };
}

/** For one pod, call `observe` and then `sync` or `stop`, one call at a time; and again on `onChange` or a due wait. */
export interface PodRuntime extends Service {
  /** Asks the runtime only if something has happened to the pod since the last time. */
  observe(pod: Pod, signal: AbortSignal): Promise<ObservedPod>;
  lastObserved(uid: PodUid): ObservedPod;
  /** The runtime has news of the pod. Saying what it is saves a look if that is known already. */
  invalidate(uid: PodUid, news?: News): void;
  /** What the pod failed on may have been mended, so its next try is due now. */
  retry(uid: PodUid): void;
  /** Starts what the pod needs next. It is done when the pod has run its course, and must then be stopped. */
  sync(pod: Pod, inputs: SyncInputs): Progress;
  /** Starts stopping the pod, gracefully until `stopByMs` on the monotonic clock. */
  stop(pod: Pod, stopByMs: number): Progress;
  /** Whether the last observation shows a pod that has run its course. */
  hasFinished(pod: Pod): boolean;
  /** The containers that were stopped in order to be restarted, which no status may show as finished. `sync` gives them too. */
  owedRestarts(pod: Pod): readonly Wait[];
  /** Whether a running container's resources differ from its spec. */
  isResizing(pod: Pod): boolean;
  /** Tells the runtime a pod's new totals. Call it once the pod's cgroup has them. A refusal is only logged. */
  resizeSandbox(pod: Pod, signal: AbortSignal): Promise<void>;
  /** Frees the disk that a stopped pod's containers and logs take. Their last states are still observed. */
  discardContainers(pod: Pod, signal: AbortSignal): Promise<void>;
  /** Removes a stopped pod's containers, logs and folder, and forgets it. */
  remove(pod: Pod, signal: AbortSignal): Promise<void>;
  discover(signal: AbortSignal): Promise<FoundPod[]>;
  /** The pods that have a ready sandbox, as their sandboxes describe them. */
  runningPods(signal: AbortSignal): Promise<RunningPod[]>;
  /** Runs a command in a container, and gives both of its output streams. */
  exec(containerId: string, command: string[], timeoutMs: number, signal: AbortSignal): Promise<ExecResult>;
  /** An action on the pod has ended. */
  readonly onChange: Subscribe<PodUid>;
}

/** A rank among tear-downs. A stop holds up a pod's end, while nobody waits for a removal. */
const AFTER_SANDBOX_STOPS = 1;

/** To the rest of the world a container is not running until its start, with its `postStart` hook, has ended. */
function outwardView({ observed, work, notes }: PodRecord): ObservedPod {
  const isStarting = ({ id, name, state }: ObservedContainer): boolean =>
    state === "running" && (work.get(containerSlot(name))?.action.kind === "start" || notes.interrupted.has(id));
  if (!observed.containers.some(isStarting)) return observed;
  const containers = observed.containers.map((instance) =>
    isStarting(instance) ? { ...instance, state: "created" as const } : instance,
  );
  return { ...observed, containers };
}

export function createPodRuntime(options: PodRuntimeOptions): PodRuntime {
  const context = createContext(options);
  const { clock, settings, events } = context;
  const changes = createNotifier<PodUid>();
  const observer = createObserver(context);
  const executor = createExecutor(context, changes.notify);
  const records = new Map<PodUid, PodRecord>();
  let arrivals = 0;
  const policy: Policy = {
    ...settings,
    hasPostStopHooks: Boolean(context.hooks.postStop?.length),
    staleResources: (pod, container, instance) =>
      staleResources(pod, container, instance, recordOf(pod).notes.sizes.get(instance.id)),
  };

  function recordOf({ metadata: { uid } }: Pod): PodRecord {
    const record = records.get(uid) ?? createPodRecord(arrivals++);
    records.set(uid, record);
    return record;
  }

  async function list(pod: Pod, record: PodRecord, signal: AbortSignal): Promise<ObservedPod> {
    const resized = [...record.notes.resized];
    const known = record.observed.containers.map((instance) =>
      resized.includes(instance.id) ? { ...instance, state: "unknown" as const } : instance,
    );
    record.stale = false;
    record.news.clear();
    const observed = await observer.observe(pod, { ...record.observed, containers: known }, signal);
    const isInherited = record.observed === NOTHING_OBSERVED && observed.containers.length > 0;
    if (isInherited) for (const id of await loadOwedRestarts(context, pod)) record.notes.restartOwed.add(id);
    for (const id of resized) record.notes.resized.delete(id);
    return observed;
  }

  async function refresh(pod: Pod, record: PodRecord, signal: AbortSignal): Promise<void> {
    const ended = [...record.work].filter(([, work]) => work.ended);
    const changes = ended.flatMap(([, work]) => work.broughtUp ?? []);
    const before = record.observed;
    try {
      const amended = record.stale ? undefined : await observer.amend(pod, before, changes, signal);
      record.observed = amended ?? (await list(pod, record, signal));
    } catch (error) {
      record.stale = true;
      throw error;
    }
    for (const [slot] of ended) record.work.delete(slot);
    pruneNotes(record);
    announceOomKills(events, pod, before, record.observed);
  }

  function situationOf(pod: Pod, { probes, holds }: SyncInputs): Situation {
    const { observed, work, setbacks, notes } = recordOf(pod);
    return {
      pod,
      observed,
      probes,
      setbacks,
      notes,
      policy,
      working: new Map([...work].map(([slot, { action }]) => [slot, action])),
      holds: { sandbox: holds?.sandbox ?? [], containers: holds?.containers ?? [] },
      nowMs: clock.nowMs(),
      monotonicMs: clock.monotonicMs(),
    };
  }

  function announceBackOffs(pod: Pod, { observed, notes }: PodRecord, waits: readonly Wait[]): void {
    for (const { reason, container = "" } of waits) {
      const crashed = reason === "CrashLoopBackOff" && latestInstance(observed, container);
      if (!crashed || notes.backOffAnnounced.has(crashed.id)) continue;
      notes.backOffAnnounced.add(crashed.id);
      const message = `Back-off restarting failed container ${container} in pod ${describePod(pod)}`;
      events.record(podReference(pod, container), "Warning", "BackOff", message);
    }
  }

  function carryOut(pod: Pod, plan: Plan): Progress {
    const record = recordOf(pod);
    executor.execute(pod, record, plan);
    announceBackOffs(pod, record, plan.waits);
    return plan.done ? { kind: "done", value: undefined } : { kind: "waiting", waits: plan.waits };
  }

  function isResizing(pod: Pod): boolean {
    const { observed, notes, work } = recordOf(pod);
    const resizing = allContainers(pod).filter((container) => {
      const instance = latestInstance(observed, container.name);
      if (instance?.state !== "running") return false;
      // Until its end has been observed, the status would show the old size as the outcome.
      if (work.get(containerSlot(container.name))?.action.kind === "resize") return true;
      if (policy.staleResources(pod, container, instance).length > 0) return true;
      // An adopted instance that fits its spec has that size, which a later resize is compared with.
      if (!notes.sizes.has(instance.id)) notes.sizes.set(instance.id, sizeOf(pod, container));
      return false;
    });
    return resizing.length > 0;
  }

  async function observe(pod: Pod, signal: AbortSignal): Promise<ObservedPod> {
    const record = recordOf(pod);
    record.stale ||= reviewNews(record);
    const hasEndedWork = [...record.work.values()].some(({ ended }) => ended);
    if (record.stale || hasEndedWork) await refresh(pod, record, signal);
    // What seemed an echo of the work that has ended may have been something else.
    if (hasEndedWork && reviewNews(record)) {
      record.stale = true;
      await refresh(pod, record, signal);
    }
    return outwardView(record);
  }

  return {
    observe,
    lastObserved: (uid) => records.get(uid)?.observed ?? NOTHING_OBSERVED,
    invalidate(uid, news) {
      const record = records.get(uid);
      if (news) record?.news.set(news.id, news);
      else if (record) record.stale = true;
    },
    retry(uid) {
      const setbacks = records.get(uid)?.setbacks;
      for (const [slot, setback] of setbacks ?? []) {
        setbacks?.set(slot, { ...setback, wait: { ...setback.wait, retryAtMs: 0 } });
      }
    },
    sync: (pod, inputs) => carryOut(pod, planRun(situationOf(pod, inputs))),
    stop: (pod, stopByMs) => carryOut(pod, planStop(situationOf(pod, { probes: new Map() }), stopByMs)),
    hasFinished: (pod) => hasRunItsCourse({ ...recordOf(pod), pod }),
    owedRestarts: (pod) => owedRestarts({ ...recordOf(pod), pod }),
    isResizing,
    resizeSandbox: (pod, signal) => resizeSandbox(context, pod, recordOf(pod).observed, signal),
    async discardContainers(pod, signal) {
      for (const instance of (await observe(pod, signal)).containers) {
        if (instance.state !== "removed") await removeContainer(context, pod, instance, signal);
      }
      recordOf(pod).stale = true;
    },
    async remove(pod, signal) {
      recordOf(pod).stale = true;
      const removal = async (): Promise<void> => removePod(context, pod, await observe(pod, signal), signal);
      await context.tearDowns.run(signal, removal, AFTER_SANDBOX_STOPS);
      records.delete(pod.metadata.uid);
    },
    discover: (signal) => discoverPods(context, signal),
    runningPods: (signal) => runningPods(context, signal),
    exec: (...call) => exec(context.runtime, ...call),
    onChange: changes.subscribe,
    run: (signal) => executor.run(signal),
  };
}
