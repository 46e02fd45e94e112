import {
  createNotifier,
  messageOf,
  silentLogger,
  systemClock,
  withTimeout,
  type Clock,
  type Logger,
  type Subscribe,
} from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import {
  discardEvents,
  podKey,
  podReference,
  type AdmissionCheck,
  type EventRecorder,
  type KubeNode,
  type Pod,
  type PodUid,
  type Verdict,
  type Wait,
} from "@kubelet-ts/kube-model";
import { APP_ARMOR_MISSING, hasAppArmor, needsAppArmor } from "./app-armor.ts";
import { checkPlacement } from "./placement.ts";
import { checkOperatingSystem, checkRuntimeFeatures } from "./platform.ts";
import { PREEMPTED } from "./preemption.ts";
import { asLastGranted, byResizePrecedence, checkResize, withResourcesOf } from "./resize.ts";
import { demandOf } from "./resources.ts";
import { findRoom } from "./room.ts";
import { createSysctlCheck } from "./sysctls.ts";

export interface AdmissionOptions {
  /** Read for its name, labels and taints, and for `status.allocatable` and `status.features`. */
  node: () => KubeNode;
  /** Brings `node` up to date from the API server. */
  refreshNode?: (signal: AbortSignal) => Promise<unknown>;
  /** Starts to end a pod that must make way for a critical one. Call `release` once it has ended. */
  evict: (uid: PodUid, verdict: Verdict) => void;
  /** Names, or prefixes that end in `*`. The factory throws for one that is not private to a pod. */
  allowedUnsafeSysctls?: readonly string[];
  /** Says why a pod can never have its new resources, whatever room there is. */
  objectToResize?: (granted: Pod, wanted: Pod) => string | undefined;
  events?: EventRecorder;
  host?: Host;
  clock?: Clock;
  logger?: Logger;
}

export type AdmissionOutcome =
  | { readonly kind: "admitted" }
  | { readonly kind: "rejected"; readonly verdict: Verdict }
  | { readonly kind: "waiting"; readonly wait: Wait };

/** `pod` is what should run: the pod that was passed in or, on a refusal, that pod with its former resources. */
export type ResizeOutcome =
  | { readonly kind: "accepted"; readonly pod: Pod }
  | { readonly kind: "deferred" | "infeasible"; readonly pod: Pod; readonly message: string };

export interface Admission {
  /** Adds a check for new pods, which runs before the built-in ones. */
  add(check: AdmissionCheck): void;
  /** Reserves for a pod that is running already, with no check. */
  adopt(pod: Pod): void;
  /** Reserves for a new pod if it may run. A rejection is recorded as an event. */
  admit(pod: Pod, signal: AbortSignal): Promise<AdmissionOutcome>;
  /** Moves a reservation to the pod's latest resources, if they fit. It is cheap when they are unchanged. */
  resize(pod: Pod): ResizeOutcome;
  /** The pod is being torn down, so one that needs its room waits instead of failing. */
  leaving(uid: PodUid): void;
  /** Ends the pod's reservation, or its wait for one. */
  release(uid: PodUid): void;
  /** Has every waiting pod try again. Call it when the node's allocatable resources change. */
  reconsider(): void;
  /** The pods that hold a reservation, with the resources that they were granted. */
  reserved(): Pod[];
  /** A pod that was told to wait, or whose resize was refused, should try again. */
  readonly onRelease: Subscribe<PodUid>;
}

interface Claim {
  readonly pod: Pod;
  readonly state: "queued" | "staying" | "leaving";
}

const REFRESH_TIMEOUT_MS = 5000;

export function createAdmission({
  node,
  refreshNode,
  evict,
  allowedUnsafeSysctls = [],
  objectToResize,
  events = discardEvents,
  host = systemHost,
  clock = systemClock,
  logger = silentLogger,
}: AdmissionOptions): Admission {
  const claims = new Map<PodUid, Claim>();
  const refusedResizes = new Set<PodUid>();
  const addedChecks: AdmissionCheck[] = [];
  const checkSysctls = createSysctlCheck(allowedUnsafeSysctls);
  const retries = createNotifier<PodUid>();

  function podsIn(states: readonly Claim["state"][], except?: PodUid): Pod[] {
    const pods: Pod[] = [];
    claims.forEach(({ pod, state }, uid) => {
      if (states.includes(state) && uid !== except) pods.push(pod);
    });
    return pods;
  }

  const reserved = (): Pod[] => podsIn(["staying", "leaving"]);
  const holdsReservation = (uid: PodUid): boolean => (claims.get(uid)?.state ?? "queued") !== "queued";

  function reconsider(): void {
    const refused = [...refusedResizes].flatMap((uid) => claims.get(uid)?.pod ?? []);
    for (const pod of [...podsIn(["queued"]), ...refused.toSorted(byResizePrecedence)])
      retries.notify(pod.metadata.uid);
  }

  function release(uid: PodUid): void {
    refusedResizes.delete(uid);
    if (claims.delete(uid)) reconsider();
  }

  function leaving(uid: PodUid): void {
    const claim = claims.get(uid);
    refusedResizes.delete(uid);
    if (claim?.state === "queued") release(uid);
    else if (claim) claims.set(uid, { ...claim, state: "leaving" });
  }

  function reject(pod: Pod, verdict: Verdict): AdmissionOutcome {
    release(pod.metadata.uid);
    events.record(podReference(pod), "Warning", verdict.reason, verdict.message);
    logger.info("Rejected a pod", { pod: podKey(pod), reason: verdict.reason, message: verdict.message });
    return { kind: "rejected", verdict };
  }

  function preempt(victim: Pod, critical: Pod): void {
    leaving(victim.metadata.uid);
    events.record(podReference(victim), "Warning", PREEMPTED.reason, PREEMPTED.message);
    logger.info("Preempting a pod for a critical one", { pod: podKey(victim), critical: podKey(critical) });
    evict(victim.metadata.uid, PREEMPTED);
  }

  function objectionTo(pod: Pod, current: KubeNode): Verdict | undefined {
    const others = reserved();
    for (const check of addedChecks) {
      const verdict = check(pod, others);
      if (verdict) return verdict;
    }
    return (
      checkSysctls(pod) ??
      checkOperatingSystem(pod) ??
      checkRuntimeFeatures(pod, current) ??
      checkPlacement(pod, current)
    );
  }

  /** Synchronous, so that no other pod comes between the check and the reservation. */
  function decide(pod: Pod): AdmissionOutcome {
    const { uid } = pod.metadata;
    if (holdsReservation(uid)) return { kind: "admitted" };
    const current = node();
    const objection = objectionTo(pod, current);
    if (objection) return reject(pod, objection);

    const occupancy = { staying: podsIn(["staying"]), leaving: podsIn(["leaving"]), queued: podsIn(["queued"], uid) };
    const room = findRoom(pod, occupancy, current.status?.allocatable ?? {});
    switch (room.kind) {
      case "none":
        return reject(pod, room.verdict);
      case "free":
        claims.set(uid, { pod, state: "staying" });
        return { kind: "admitted" };
      case "soon": {
        const message = `waiting for pods that are being torn down: ${room.obstacle.message}`;
        const wait = { reason: "WaitingForResources", message };
        if (!claims.has(uid) && room.victims.length === 0)
          events.record(podReference(pod), "Normal", wait.reason, message);
        claims.set(uid, { pod, state: "queued" });
        for (const victim of room.victims) preempt(victim, pod);
        return { kind: "waiting", wait };
      }
    }
  }

  /** The scheduler may have seen a change to the Node that our watch has not delivered yet. */
  async function catchUpOnNode(signal: AbortSignal): Promise<void> {
    try {
      if (refreshNode) await withTimeout(clock, REFRESH_TIMEOUT_MS, signal, refreshNode);
    } catch (error) {
      signal.throwIfAborted();
      logger.warn("Could not fetch the Node, so a pod is judged by the last copy", { err: messageOf(error) });
    }
  }

  async function admit(pod: Pod, signal: AbortSignal): Promise<AdmissionOutcome> {
    if (holdsReservation(pod.metadata.uid)) return { kind: "admitted" };
    if (needsAppArmor(pod) && !(await hasAppArmor(host.files))) return reject(pod, APP_ARMOR_MISSING);
    if (checkPlacement(pod, node())) await catchUpOnNode(signal);
    signal.throwIfAborted();
    return decide(pod);
  }

  function resize(pod: Pod): ResizeOutcome {
    const { uid } = pod.metadata;
    const claim = claims.get(uid);
    if (claim?.state !== "staying" || claim.pod === pod) return { kind: "accepted", pod };
    const others = podsIn(["staying", "leaving", "queued"], uid);
    const objection = objectToResize?.(claim.pod, pod);
    const refusal = objection
      ? { kind: "infeasible" as const, message: objection }
      : checkResize(claim.pod, pod, others, () => node().status?.allocatable ?? {});
    if (refusal) {
      refusedResizes.add(uid);
      return { ...refusal, pod: withResourcesOf(claim.pod, pod) };
    }
    refusedResizes.delete(uid);
    claims.set(uid, { ...claim, pod });
    if ([...demandOf(claim.pod)].some(([name, amount]) => (demandOf(pod).get(name) ?? 0n) < amount)) reconsider();
    return { kind: "accepted", pod };
  }

  return {
    add: (check) => void addedChecks.push(check),
    adopt(pod) {
      if (!holdsReservation(pod.metadata.uid))
        claims.set(pod.metadata.uid, { pod: asLastGranted(pod), state: "staying" });
    },
    admit,
    resize,
    leaving,
    release,
    reconsider,
    reserved,
    onRelease: retries.subscribe,
  };
}
