import {
  createNotifier,
  createTasks,
  messageOf,
  onAbort,
  silentLogger,
  type Logger,
  type Service,
  type Subscribe,
} from "@kubelet-ts/base";
import {
  discardEvents,
  podKey,
  podReference,
  type Container,
  type ContainerGrant,
  type EventRecorder,
  type Pod,
  type PodUid,
  type Progress,
  type Verdict,
  type Wait,
} from "@kubelet-ts/kube-model";
import { mergeGrants, mergeHoldings } from "./merge.ts";
import { allocationFailure, type Holdings, type ResourceProvider } from "./provider.ts";
import { createRecovery, type ContainerLister } from "./recovery.ts";
import { reserveForAdopted, reserveForNew, unaligned, type Aligner } from "./reserve.ts";

export interface ResourceManagersOptions {
  /** In the order in which they reserve. The caller runs those that are services. */
  providers: readonly ResourceProvider[];
  /** The topology manager. Without it, each provider chooses alone. */
  align?: Aligner;
  runtime: ContainerLister;
  events?: EventRecorder;
  logger?: Logger;
}

/** Takes each pod through every provider. A step that waits is called again on `onChange`, or when its wait is due. */
export interface ResourceManagers extends Service {
  /** The pods that hold anything. The first call rebuilds that knowledge, and must succeed before any other is made. */
  discover(signal: AbortSignal): Promise<PodUid[]>;
  /** Checks and reserves in one step. It is done with a verdict to reject the pod, which an adopted pod never gets. */
  reserve(pod: Pod, options: { adopted: boolean }): Progress<Verdict | undefined>;
  /** After `reserve`, and once nothing else stands in the pod's way: calls plugins and writes checkpoints. */
  confirm(pod: Pod): Progress<Verdict | undefined>;
  /** What an admitted pod's sandbox and containers wait for. */
  prepare(pod: Pod): readonly Wait[];
  grant(pod: Pod, container: Container, signal: AbortSignal): Promise<ContainerGrant>;
  objectToResize(granted: Pod, wanted: Pod): string | undefined;
  /** The pod is being torn down, so one that needs its hardware waits instead of failing. */
  leaving(uid: PodUid): void;
  /** Once nothing of the pod runs. Until it is done, the pod must not be reported as ended. */
  unprepare(uid: PodUid): Progress;
  release(uid: PodUid): void;
  holdings(pod: Pod, container: Container): Required<Holdings>;
  allocatable(): Required<Holdings>;
  readonly onChange: Subscribe<PodUid>;
}

interface Claim {
  state: "blocked" | "queued" | "reserved" | "confirming" | "settled";
  adopted: boolean;
  verdict?: Verdict;
  readonly departure: AbortController;
}

const ALLOCATING: Wait = { reason: "AllocatingResources", message: "its CPUs, memory or devices are being allocated" };

const waitFor = (...waits: Wait[]): Progress<never> => ({ kind: "waiting", waits });
const done = <T>(value: T): Progress<T> => ({ kind: "done", value });

export function createResourceManagers(options: ResourceManagersOptions): ResourceManagers {
  const { providers, align = unaligned, runtime, events = discardEvents, logger = silentLogger } = options;
  const recover = createRecovery(providers, runtime, logger);
  const claims = new Map<PodUid, Claim>();
  const changes = createNotifier<PodUid>();
  const tasks = createTasks();
  for (const provider of providers) provider.onChange?.(changes.notify);

  const isStaying = (uid: PodUid): boolean => claims.get(uid)?.departure.signal.aborted === false;
  /** A holder that has not asked since the start may be wanted by no source, and then it leaves too. */
  const mayBeFreed = (): boolean =>
    providers.some((provider) => provider.allocatable && [...provider.holders()].some((uid) => !isStaying(uid)));

  function wakeQueued(except: PodUid): void {
    for (const [uid, { state }] of claims) if (state === "queued" && uid !== except) changes.notify(uid);
  }

  function hold(pod: Pod, claim: Claim, state: "blocked" | "queued", wait: Wait): Progress<never> {
    const begins = claims.get(pod.metadata.uid)?.state !== state;
    if (begins) events.record(podReference(pod), "Normal", wait.reason, wait.message);
    claims.set(pod.metadata.uid, { ...claim, state });
    return waitFor(wait);
  }

  /** Gives the verdict that stands. */
  function refuse(pod: Pod, { adopted }: Claim, verdict: Verdict | undefined): Verdict | undefined {
    if (!verdict) return undefined;
    const { reason, message } = verdict;
    events.record(podReference(pod), "Warning", reason, message);
    logger.warn(adopted ? "A running pod lacks its hardware" : "Rejected a pod", { pod: podKey(pod), reason, message });
    return adopted ? undefined : verdict;
  }

  function judge(pod: Pod, claim: Claim): Progress<Verdict | undefined> {
    const obstacle = claim.adopted ? undefined : providers.map((provider) => provider.obstacle?.(pod)).find(Boolean);
    if (obstacle) return hold(pod, claim, "blocked", obstacle);
    const refusal = (claim.adopted ? reserveForAdopted : reserveForNew)(pod, providers, align);
    if (refusal && !claim.adopted && mayBeFreed()) {
      const message = `waiting for pods that are being torn down: ${refusal.message}`;
      return hold(pod, claim, "queued", { reason: "WaitingForResources", message });
    }
    const verdict = refuse(pod, claim, refusal);
    claims.set(pod.metadata.uid, { ...claim, verdict, state: verdict ? "settled" : "reserved" });
    return done(verdict);
  }

  function reserve(pod: Pod, { adopted }: { adopted: boolean }): Progress<Verdict | undefined> {
    const { uid } = pod.metadata;
    const known = claims.get(uid);
    if (known && known.state !== "blocked" && known.state !== "queued") return done(known.verdict);
    const progress = judge(pod, known ?? { state: "blocked", adopted, departure: new AbortController() });
    if (!known || (known.state === "blocked" && claims.get(uid)?.state !== "blocked")) wakeQueued(uid);
    return progress;
  }

  function confirm(pod: Pod): Progress<Verdict | undefined> {
    const claim = claims.get(pod.metadata.uid);
    if (claim?.state === "reserved") {
      const { departure } = claim;
      const outcomes = providers
        .map((provider) => provider.confirm?.(pod, departure.signal))
        .flatMap((outcome) => outcome?.catch((error: unknown) => allocationFailure(messageOf(error))) ?? []);
      claim.state = outcomes.length > 0 ? "confirming" : "settled";
      if (outcomes.length > 0) tasks.spawn((signal) => settle(pod, claim, outcomes, signal));
    }
    return claim?.state === "confirming" ? waitFor(ALLOCATING) : done(claim?.verdict);
  }

  async function settle(
    pod: Pod,
    claim: Claim,
    outcomes: readonly Promise<Verdict | undefined>[],
    agentSignal: AbortSignal,
  ): Promise<void> {
    const detach = onAbort(agentSignal, () => claim.departure.abort(agentSignal.reason));
    const refusal = (await Promise.all(outcomes)).find(Boolean);
    detach();
    if (agentSignal.aborted) return;
    if (!claim.departure.signal.aborted) claim.verdict = refuse(pod, claim, refusal);
    claim.state = "settled";
    changes.notify(pod.metadata.uid);
  }

  function unprepare(uid: PodUid): Progress {
    if (claims.get(uid)?.state === "confirming") return waitFor(ALLOCATING);
    const waits = providers.flatMap((provider) => provider.unprepare?.(uid) ?? []);
    return waits.length > 0 ? waitFor(...waits) : done(undefined);
  }

  function release(uid: PodUid): void {
    claims.delete(uid);
    for (const provider of providers) provider.release?.(uid);
    wakeQueued(uid);
  }

  return {
    async discover(signal) {
      await recover(signal);
      return [...new Set(providers.flatMap((provider) => [...provider.holders()]))];
    },
    reserve,
    confirm,
    prepare: (pod) => providers.flatMap((provider) => provider.prepare?.(pod) ?? []),
    async grant(pod, container, signal) {
      const grants: ContainerGrant[] = [];
      for (const provider of providers) grants.push((await provider.grant?.(pod, container, signal)) ?? {});
      return mergeGrants(grants);
    },
    objectToResize: (granted, wanted) => providers.map((each) => each.objectToResize?.(granted, wanted)).find(Boolean),
    leaving: (uid) => claims.get(uid)?.departure.abort(),
    unprepare,
    release,
    holdings: (pod, container) => mergeHoldings(providers.map((provider) => provider.holdings(pod, container))),
    allocatable: () => mergeHoldings(providers.map((provider) => provider.allocatable?.() ?? {})),
    onChange: changes.subscribe,
    run: (signal) => tasks.run(signal),
  };
}
