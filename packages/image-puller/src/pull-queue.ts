import {
  createScope,
  createTokenBucket,
  onAbort,
  type Clock,
  type Scope,
  type Tasks,
  type TokenBucket,
} from "@kubelet-ts/base";

export type PullOutcome =
  | { readonly kind: "pulled"; readonly imageRef: string; readonly durationMs: number }
  | { readonly kind: "failed"; readonly message: string };

export interface PullRequest {
  /** Requests with equal keys share one pull. */
  readonly key: string;
  /** No container waits for it yet. */
  readonly early: boolean;
  /** A pull that began before this request looked its tag up too soon. */
  readonly fresh: boolean;
  /** Reports a failure as an outcome, also when it is cancelled. */
  pull(signal: AbortSignal): Promise<PullOutcome>;
}

export interface QueueLimits {
  readonly slots: number;
  readonly perSecond: number;
  readonly burst: number;
}

export interface PullQueueOptions {
  limits: () => QueueLimits;
  tasks: Tasks;
  clock: Clock;
}

/** Decides which pulls run. One is cancelled once nobody wants it, and an early one gives way to any other. */
export interface PullQueue {
  request(request: PullRequest, signal: AbortSignal): Promise<PullOutcome>;
  /** Starts what changed limits now allow. */
  reconsider(): void;
  /** Whether this request waits for a slot. */
  isQueued(request: PullRequest): boolean;
}

interface Asker {
  readonly request: PullRequest;
  resolve(outcome: PullOutcome): void;
}

interface Running {
  readonly askers: Set<Asker>;
  readonly scope: Scope;
}

const isEarly = ({ request }: Asker): boolean => request.early;

export function createPullQueue({ limits, tasks, clock }: PullQueueOptions): PullQueue {
  const queued = new Set<Asker>();
  // By key. A cancelled pull keeps its slot until its call has ended.
  const running = new Map<string, Running>();
  let rates: { perSecond: number; burst: number; main: TokenBucket; spare: TokenBucket } | undefined;

  /** Early pulls get only what the others leave of the rate, so they never make one of those fail. */
  function takeToken(early: boolean): boolean {
    const { perSecond, burst } = limits();
    const bucket = (): TokenBucket => createTokenBucket({ perSecond, burst, clock });
    if (rates?.perSecond !== perSecond || rates.burst !== burst)
      rates = { perSecond, burst, main: bucket(), spare: bucket() };
    const hasSpare = rates.spare.tryTake();
    return early ? hasSpare : rates.main.tryTake();
  }

  async function run({ key, early, pull }: PullRequest, entry: Running, stop: AbortSignal): Promise<void> {
    const { askers, scope } = entry;
    const detach = onAbort(stop, () => scope.cancel(stop.reason));
    const isAllowed = takeToken(early);
    const outcome = await (isAllowed
      ? pull(scope.signal)
      : Promise.resolve<PullOutcome>({ kind: "failed", message: "pull QPS exceeded" }));
    detach();
    running.delete(key);
    for (const asker of askers) {
      const deservesAnother = scope.signal.aborted || (!isAllowed && early && !isEarly(asker));
      if (outcome.kind === "failed" && deservesAnother) queued.add(asker);
      else asker.resolve(outcome);
    }
    dispatch();
  }

  function begin({ request }: Asker): void {
    const askers = new Set([...queued].filter((other) => other.request.key === request.key));
    for (const asker of askers) queued.delete(asker);
    const entry = { askers, scope: createScope(new AbortController().signal) };
    running.set(request.key, entry);
    tasks.spawn((stop) => run(request, entry, stop));
  }

  function makeRoom(): void {
    const awaited = new Set([...queued].filter((asker) => !isEarly(asker)).map(({ request }) => request.key));
    const others = [...running].filter(([key]) => !awaited.delete(key)).map(([, entry]) => entry);
    const leaving = others.filter(({ scope }) => scope.signal.aborted);
    const early = others.filter(({ askers, scope }) => !scope.signal.aborted && [...askers].every(isEarly));
    // The youngest have the least to lose.
    for (const { scope } of early.toReversed().slice(0, Math.max(0, awaited.size - leaving.length))) scope.cancel();
  }

  function dispatch(): void {
    while (running.size < limits().slots) {
      const startable = [...queued].filter(({ request }) => !running.has(request.key));
      const next = startable.find((asker) => !isEarly(asker)) ?? startable[0];
      if (!next) return;
      begin(next);
    }
    makeRoom();
  }

  function withdraw(asker: Asker): void {
    queued.delete(asker);
    const entry = running.get(asker.request.key);
    if (entry?.askers.delete(asker) && entry.askers.size === 0) entry.scope.cancel();
    dispatch();
  }

  return {
    reconsider: dispatch,
    isQueued: (request) => [...queued].some((asker) => asker.request === request),
    request: (request, signal) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const asker: Asker = {
          request,
          resolve(outcome) {
            detach();
            resolve(outcome);
          },
        };
        const detach = onAbort(signal, () => {
          withdraw(asker);
          reject(signal.reason);
        });
        const joinable = request.fresh ? undefined : running.get(request.key);
        (joinable?.askers ?? queued).add(asker);
        dispatch();
      }),
  };
}
