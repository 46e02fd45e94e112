import {
  abortable,
  createBackOff,
  createNotifier,
  createTasks,
  createWakeup,
  messageOf,
  silentLogger,
  systemClock,
  type Clock,
  type Logger,
  type Service,
  type Subscribe,
  type Wakeup,
} from "@kubelet-ts/base";
import {
  isStaticPod,
  podKey,
  type Pod,
  type PodUid,
  type Progress,
  type Verdict,
  type Wait,
} from "@kubelet-ts/kube-model";
import { advance, mayRun, unclaimed, type Lifecycle, type News } from "./lifecycle.ts";
import type { PodSteps, PodWork, Stage } from "./steps.ts";
import { createTurnstile } from "./turnstile.ts";

export interface PodWorkersOptions {
  steps: PodSteps;
  /** Told when a step begins. What it returns is called when the step has ended, with the error if it threw. */
  onStep?: (step: { pod: Pod; stage: Stage }) => (error?: unknown) => void;
  clock?: Clock;
  logger?: Logger;
}

export interface PodState extends PodWork {
  readonly stage: Stage;
  /** What its last step was waiting for. */
  readonly waits: readonly Wait[];
}

export interface PodWorkers extends Service {
  /** A source wants this pod, as now specified. */
  update(pod: Pod): void;
  /** This pod is on the node already. Nothing is done to it until `update` claims it or `drop` gives it up. */
  found(pod: Pod): void;
  /** No source wants this pod. `last` is its final spec, which may shorten the grace period. */
  drop(uid: PodUid, last?: Pod): void;
  /** Stops a pod and fails it. The first verdict stands. */
  end(uid: PodUid, verdict: Verdict): void;
  /** Something about the pod may have changed, so its step runs again. */
  wake(uid: PodUid): void;
  get(uid: PodUid): PodState | undefined;
  list(): PodState[];
  /** A pod has entered another stage, has had a step run, or is gone. */
  readonly onChange: Subscribe<PodUid>;
}

interface Worker {
  life: Lifecycle;
  waits: readonly Wait[];
  readonly wakeup: Wakeup;
  /** A static pod whose manifest came back has its old UID. It starts afresh once this life is over. */
  nextLife?: Pod;
}

const RETRY = { initialMs: 200, maxMs: 10_000 };
/** A hundred pods that wake together must not keep probes, the Lease and requests waiting. */
const STEPS_PER_TURN = 2;
const IDLE: Progress<never> = { kind: "waiting", waits: [] };

export function createPodWorkers(options: PodWorkersOptions): PodWorkers {
  const { steps, onStep, clock = systemClock, logger = silentLogger } = options;
  const workers = new Map<PodUid, Worker>();
  const changes = createNotifier<PodUid>();
  const tasks = createTasks();
  const takeTurn = createTurnstile(clock, STEPS_PER_TURN);

  function namesakes({ life: { pod } }: Worker): Worker[] {
    if (!isStaticPod(pod)) return [];
    return [...workers.values()].filter(({ life }) => isStaticPod(life.pod) && podKey(life.pod) === podKey(pod));
  }

  /** Static pods of one name share their data, so they take turns. */
  function predecessorOf(worker: Worker): Worker | undefined {
    const rivals = namesakes(worker).filter(({ life }) => mayRun(life));
    const first = rivals.find(({ life }) => life.stage !== "admitting") ?? rivals[0];
    return first === worker ? undefined : first;
  }

  function tell(worker: Worker, news: News): void {
    const before = worker.life.stage;
    worker.life = advance(worker.life, news, clock.monotonicMs());
    worker.wakeup.wake();
    const { stage, pod } = worker.life;
    if (stage === before) return;
    logger.debug(2, "Pod entered a stage", { pod: podKey(pod), podUID: pod.metadata.uid, stage });
    for (const namesake of namesakes(worker)) namesake.wakeup.wake();
    changes.notify(pod.metadata.uid);
  }

  async function step(worker: Worker, signal: AbortSignal): Promise<Progress<Verdict | void>> {
    const { life } = worker;
    switch (life.stage) {
      case "unclaimed":
        return { kind: "waiting", waits: [{ reason: "SourceNotSynced", message: "its source has not been read yet" }] };
      case "admitting": {
        const predecessor = predecessorOf(worker)?.life.pod.metadata.uid;
        if (predecessor === undefined) return steps.admit(life, signal);
        const message = `the static pod ${predecessor} of the same name has not stopped yet`;
        return { kind: "waiting", waits: [{ reason: "PredecessorRunning", message }] };
      }
      case "running":
        return steps.run(life, signal);
      case "stopping":
        return steps.stop(life, signal);
      case "releasing":
        return steps.release(life, signal);
      case "finished":
        await steps.rest(life, signal);
        return IDLE;
      case "removing":
        return steps.remove(life, signal);
    }
  }

  async function live(worker: Worker, signal: AbortSignal): Promise<void> {
    const backOff = createBackOff(RETRY);
    for (;;) {
      const dueMs = Math.min(...worker.waits.map(({ retryAtMs = Infinity }) => retryAtMs));
      await worker.wakeup.wait(signal, dueMs - clock.monotonicMs());
      await abortable(takeTurn(), signal);
      const { stage, pod } = worker.life;
      const ended = onStep?.({ pod, stage });
      try {
        const progress = await step(worker, signal);
        ended?.();
        backOff.reset();
        worker.waits = progress.kind === "waiting" ? progress.waits : [];
        if (progress.kind === "waiting") changes.notify(pod.metadata.uid);
        else if (stage === "removing") return;
        else tell(worker, { kind: "step-done", stage, verdict: progress.value ?? undefined });
      } catch (error) {
        signal.throwIfAborted();
        ended?.(error);
        const message = messageOf(error);
        if (worker.waits[0]?.message !== message) logger.error("Error syncing pod", error, { pod: podKey(pod), stage });
        worker.waits = [{ reason: "SyncFailed", message, retryAtMs: clock.monotonicMs() + backOff.nextMs() }];
      }
    }
  }

  function workerFor(pod: Pod): Worker {
    const { uid } = pod.metadata;
    const existing = workers.get(uid);
    if (existing) return existing;
    const worker: Worker = { life: unclaimed(pod), waits: [], wakeup: createWakeup(clock) };
    workers.set(uid, worker);
    worker.wakeup.wake();
    tasks.spawn(async (signal) => {
      await live(worker, signal);
      workers.delete(uid);
      if (worker.nextLife) update(worker.nextLife);
      else changes.notify(uid);
    });
    return worker;
  }

  function update(pod: Pod): void {
    const worker = workerFor(pod);
    if (worker.life.wanted) tell(worker, { kind: "updated", pod });
    else worker.nextLife = pod;
  }

  const stateOf = ({ life, waits }: Worker): PodState => ({ ...life, waits });

  return {
    update,
    found: (pod) => void workerFor(pod),
    drop(uid, last) {
      const worker = workers.get(uid);
      if (!worker) return;
      worker.nextLife = undefined;
      tell(worker, { kind: "dropped", pod: last });
    },
    end(uid, verdict) {
      const worker = workers.get(uid);
      if (worker) tell(worker, { kind: "ended", verdict });
    },
    wake: (uid) => workers.get(uid)?.wakeup.wake(),
    get(uid) {
      const worker = workers.get(uid);
      return worker && stateOf(worker);
    },
    list: () => [...workers.values()].map(stateOf),
    onChange: changes.subscribe,
    run: (signal) => tasks.run(signal),
  };
}
