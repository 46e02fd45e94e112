import {
  createNotifier,
  createWakeup,
  formatDuration,
  messageOf,
  runTogether,
  silentLogger,
  systemClock,
  type Clock,
  type Logger,
  type Service,
  type Subscribe,
} from "@kubelet-ts/base";
import type { ContainerEventResponse } from "@kubelet-ts/cri-client/api";
import type { PodUid } from "@kubelet-ts/kube-model";
import { createEventStream } from "./event-stream.ts";
import { createInventory, type Change } from "./inventory.ts";
import { listSightings, sightingOf, type PlegRuntime } from "./sightings.ts";
import { createStreamAudit } from "./stream-audit.ts";

/** A reason to look at a pod again. The runtime's state may have moved on since. */
export interface PodLifecycleEvent {
  /** `changed`: the runtime has lost track of its state. */
  readonly type: "created" | "started" | "died" | "removed" | "changed";
  readonly podUid: PodUid;
  /** Of the container or the sandbox. */
  readonly id: string;
  readonly isSandbox: boolean;
}

export type PlegHealth = { readonly kind: "healthy" } | { readonly kind: "unhealthy"; readonly message: string };

export interface PlegOptions {
  runtime: PlegRuntime;
  /** Told of each list that succeeded, and of whether the event stream is relied on until the next. */
  onRelist?: (relist: { durationMs: number; streaming: boolean }) => void;
  clock?: Clock;
  logger?: Logger;
}

export interface Pleg extends Service {
  /** Subscribe before `run`: the first list reports everything that it finds. */
  readonly onEvent: Subscribe<PodLifecycleEvent>;
  /** Unhealthy until the first list succeeds, and after three minutes without one. */
  health(): PlegHealth;
}

const POLL_MS = 1000;
/** Leaves a second for the list itself, so that an exit is noticed within ten even if every event is lost. */
const SAFETY_MS = 9000;
const UNHEALTHY_AFTER_MS = 180_000;

const TYPE_OF_PHASE = {
  created: "created",
  unknown: "changed",
  running: "started",
  exited: "died",
  removed: "removed",
} as const;

/** The pod lifecycle event generator. */
export function createPleg({ runtime, onRelist, clock = systemClock, logger = silentLogger }: PlegOptions): Pleg {
  const events = createNotifier<PodLifecycleEvent>();
  const inventory = createInventory();
  const audit = createStreamAudit(clock);
  const wakeup = createWakeup(clock);
  const stream = createEventStream({ runtime, onEvent: receive, clock, logger });
  // Both are when a list began: the last that was tried, and the last that succeeded.
  let triedAtMs = -Infinity;
  let listedAtMs = -Infinity;

  /** Whether every change since the last list should have come as an event. */
  const isCovered = (): boolean => stream.openSinceMs.get() <= listedAtMs;
  const isStreaming = (): boolean => isCovered() && audit.isTrusted();
  const isFailing = (): boolean => triedAtMs > listedAtMs;

  function report({ id, podUid, isSandbox, before, phase }: Change): void {
    logger.debug(4, "Lifecycle change", { podUid, id, before, phase });
    if (before === "running" && phase === "removed") events.notify({ type: "died", podUid, id, isSandbox });
    events.notify({ type: TYPE_OF_PHASE[phase], podUid, id, isSandbox });
  }

  function receive(event: ContainerEventResponse): void {
    const known = inventory.get(event.containerId);
    const ageMs = clock.nowMs() - Number(event.createdAt / 1_000_000n);
    // containerd replays what nobody received. If a later list did not have the container, it is long gone.
    const isReplayOfGone = !known && event.createdAt > 0n && ageMs > clock.monotonicMs() - listedAtMs + POLL_MS;
    const sighting = sightingOf(event, known);
    if (!sighting || isReplayOfGone) return;
    audit.delivered(sighting);
    const change = inventory.advance(sighting);
    if (change) report(change);
  }

  async function relist(signal: AbortSignal): Promise<void> {
    const wasFailing = isFailing();
    const merge = inventory.beginList();
    triedAtMs = clock.monotonicMs();
    const listed = await listSightings(runtime, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      if (!wasFailing) logger.warn("Cannot list the runtime's containers; retrying", { err: messageOf(error) });
    });
    if (!listed) return;
    const changes = merge(listed);
    if (isCovered()) for (const change of changes) audit.expect(change);
    listedAtMs = triedAtMs;
    if (wasFailing && !isCovered()) stream.retryNow();
    for (const change of changes) report(change);
    onRelist?.({ durationMs: clock.monotonicMs() - listedAtMs, streaming: isStreaming() });
  }

  function reviewStream(): void {
    const wasTrusted = audit.isTrusted();
    const [missed] = audit.collectMissed();
    if (!missed || !wasTrusted) return;
    const { podUid, id, phase } = missed;
    logger.warn("The runtime's events missed a change; listing containers every second", { podUid, id, phase });
  }

  async function keepListing(signal: AbortSignal): Promise<void> {
    for (;;) {
      reviewStream();
      const dueMs = triedAtMs + (isStreaming() && !isFailing() ? SAFETY_MS : POLL_MS);
      if (dueMs <= clock.monotonicMs()) await relist(signal);
      else await wakeup.wait(signal, Math.min(dueMs, audit.nextDueMs()) - clock.monotonicMs());
    }
  }

  stream.openSinceMs.onChange(() => {
    audit.forgive();
    wakeup.wake();
  });

  return {
    ...runTogether(stream, { run: keepListing }),
    onEvent: events.subscribe,
    health() {
      const silenceMs = Math.round(clock.monotonicMs() - listedAtMs);
      if (silenceMs <= UNHEALTHY_AFTER_MS) return { kind: "healthy" };
      const lastSeen = (): string =>
        `pleg was last seen active ${formatDuration(silenceMs)} ago; threshold is ${formatDuration(UNHEALTHY_AFTER_MS)}`;
      return { kind: "unhealthy", message: silenceMs === Infinity ? "pleg has yet to be successful" : lastSeen() };
    },
  };
}
