import {
  createWakeup,
  runTogether,
  silentLogger,
  sleep,
  systemClock,
  untilWatched,
  type Service,
  type Subscribe,
  type Watched,
} from "@kubelet-ts/base";
import { systemHost } from "@kubelet-ts/host";
import {
  createLayout,
  discardEvents,
  isStaticPod,
  namelessPod,
  POD_SOURCES,
  type ObservedPod,
  type Pod,
  type PodStatus,
  type PodUid,
  type Verdict,
} from "@kubelet-ts/kube-model";
import type { FoundPod } from "@kubelet-ts/pod-runtime";
import { createPodWorkers, type PodState, type PodWorkers } from "@kubelet-ts/pod-workers";
import { awaitStart } from "./await-start.ts";
import { evictablePods, isEvictable } from "./evictable.ts";
import { createInheritedPorts } from "./inherited-ports.ts";
import { findPods } from "./leftovers.ts";
import type { Parts, PodSyncOptions } from "./parts.ts";
import { dropOrphans, react } from "./reactions.ts";
import { untilReleased } from "./released.ts";
import { createSteps } from "./steps.ts";
import { watchStoppingStaticPods } from "./stopping.ts";
import { createVerdictStore } from "./verdict-store.ts";

export interface PodSync extends Service {
  /** The pods that the sources want, each with the status that this node has for it. */
  list(): Pod[];
  find(namespace: string, name: string): Pod | undefined;
  observed(uid: PodUid): ObservedPod;
  /** A pod's stage and what it waits for. */
  stateOf(uid: PodUid): PodState | undefined;
  /** Of every pod that has anything on the node, wanted or not. */
  states(): PodState[];
  statusOf(uid: PodUid): PodStatus | undefined;
  mirrorOf(uid: PodUid): Pod | undefined;
  /** A pod has entered another stage, has had a step run, or is gone. */
  readonly onChange: Subscribe<PodUid>;
  /** The static pods that no source wants and that have yet to stop, by `namespace/name`. */
  readonly stoppingStaticPods: Watched<ReadonlySet<string>>;
  /** Waits until every pod of the sources has started. If the time runs out, it says what held up each that has not. */
  awaitStart(timeoutMs: number, signal: AbortSignal): Promise<string[]>;
  /** The pods that are admitted and not yet being stopped. */
  active(): Pod[];
  /** The pods that are admitted and have yet to stop, and so hold hardware. */
  admitted(): Pod[];
  /** The pods that may still run or hold a volume, wanted or not. */
  unreleased(): Pod[];
  /** The pods whose dead containers may be collected: those that are neither being stopped nor removed. */
  collectable(): { pod: Pod; observed: ObservedPod; finished: boolean }[];
  /** The pods that `evict` would act on. There are none while it is not yet known which are running. */
  evictable(): Pod[];
  /** Resolves once every source has announced its pods. */
  synced(signal: AbortSignal): Promise<unknown>;
  /** Resolves once the pod runs nothing and holds no volume. */
  released(uid: PodUid, signal: AbortSignal): Promise<void>;
  /**
   * Stops a pod and fails it, or cuts short the grace period of its deletion. One that is ending for another reason is
   * left to it. It resolves once the decision is on disk, and never rejects.
   */
  evict(uid: PodUid, verdict: Verdict): Promise<void>;
}

/** A safety net: a stranger in the runtime is swept when its event comes. */
const SWEEP_PERIOD_MS = 600_000;
const MIN_SWEEP_GAP_MS = 2000;

export function createPodSync(options: PodSyncOptions): PodSync {
  const { events = discardEvents, layout = createLayout(), host = systemHost } = options;
  const { clock = systemClock, logger = silentLogger, sources, status, podRuntime } = options;
  const parts: Parts = { ...options, events, layout, host, clock, logger };
  const verdicts = createVerdictStore(parts);
  const steps = createSteps(parts, verdicts, {
    waitsOf: (uid) => workers.get(uid)?.waits ?? [],
    portWaitOf: (pod) => inheritedPorts.waitOf(pod),
  });
  const workers: PodWorkers = createPodWorkers({ steps, onStep: options.onStep, clock, logger });
  const inheritedPorts = createInheritedPorts(workers, parts.admission);
  const sweeps = createWakeup(clock);

  /** Gives a worker to every pod that has anything on the node. */
  async function takeStock(signal: AbortSignal): Promise<FoundPod[]> {
    const found = await findPods(parts, signal);
    for (const { pod } of found) workers.found(pod);
    return found;
  }

  async function follow(signal: AbortSignal): Promise<void> {
    // What is on the node comes before what is wanted, so that a changed static pod finds its predecessor.
    const found = await takeStock(signal);
    inheritedPorts.inherit(found);
    const running = new Set(found.filter((each) => each.running).map(({ pod }) => pod.metadata.uid));
    const inheritance = { running, verdicts: await verdicts.load() };
    // A crash may have left a pod nothing but its verdict, which goes when the pod is removed.
    for (const uid of inheritance.verdicts.keys()) workers.found(namelessPod(uid));
    const stopReacting = react(parts, workers, inheritance, sweeps.wake);
    try {
      for (;;) {
        dropOrphans(parts, workers);
        await sleep(clock, MIN_SWEEP_GAP_MS, signal);
        await sweeps.wait(signal, SWEEP_PERIOD_MS);
        await takeStock(signal);
      }
    } finally {
      stopReacting();
    }
  }

  const podsWhere = (holds: (state: PodState) => boolean): Pod[] =>
    workers.list().flatMap((state) => (holds(state) ? [state.pod] : []));
  const withStatus = (pod: Pod): Pod => ({ ...pod, status: status.get(pod.metadata.uid) ?? pod.status });

  return {
    list: () => sources.list().map(withStatus),
    find(namespace, name) {
      const pod = sources.list().find(({ metadata }) => metadata.namespace === namespace && metadata.name === name);
      return pod && withStatus(pod);
    },
    observed: podRuntime.lastObserved,
    stateOf: workers.get,
    states: workers.list,
    statusOf: status.get,
    mirrorOf: sources.mirrorOf,
    onChange: workers.onChange,
    stoppingStaticPods: watchStoppingStaticPods(workers),
    awaitStart: (timeoutMs, signal) => awaitStart(parts, workers, timeoutMs, signal),
    active: () => podsWhere(({ stage }) => stage === "running"),
    admitted: () => podsWhere(({ stage, rejected }) => stage === "running" || (stage === "stopping" && !rejected)),
    unreleased: () => podsWhere(({ stage }) => stage !== "finished" && stage !== "removing"),
    collectable: () =>
      workers
        .list()
        .filter(({ stage }) => stage === "running" || stage === "finished")
        .map(({ pod, stage }) => ({
          pod,
          observed: podRuntime.lastObserved(pod.metadata.uid),
          finished: stage === "finished",
        })),
    evictable: () => evictablePods(workers.list(), podRuntime.lastObserved),
    synced: (signal) => untilWatched(sources.synced, (synced) => POD_SOURCES.every((name) => synced.has(name)), signal),
    released: (uid, signal) => untilReleased(workers, uid, signal),
    async evict(uid, verdict) {
      const isUndecided = (): boolean => isEvictable(workers.get(uid));
      const pod = workers.get(uid)?.pod;
      if (!pod || !isUndecided()) return;
      // Nothing replaces a static pod, so one that a shutdown has ended must run again after the boot.
      if (!isStaticPod(pod)) await verdicts.save(uid, verdict);
      if (isUndecided()) workers.end(uid, verdict);
      // It ended by itself meanwhile, and must not count as evicted after a restart.
      else if (!workers.get(uid)?.verdict) await verdicts.remove(uid);
    },
    run: runTogether(workers, { run: follow }).run,
  };
}
