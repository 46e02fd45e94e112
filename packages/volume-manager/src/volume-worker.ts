import { createBackOff, messageOf, onAbort, type Cancel, type Clock } from "@kubelet-ts/base";
import type { Pod } from "@kubelet-ts/kube-model";
import type { VolumeOperation } from "./operations.ts";
import { setUpFailed, VolumeError, type PodVolume, type ReadyVolume } from "./volume-kind.ts";

/** A volume that was ready once stays so: a failed update leaves its content as it was. */
export type VolumeState =
  | { readonly kind: "pending"; readonly waitingFor?: string }
  | { readonly kind: "failed"; readonly message: string }
  | { readonly kind: "ready"; readonly volume: ReadyVolume };

/** Runs one volume's set-ups, one at a time. Between them it holds at most a timer. */
export interface VolumeWorker {
  state(): VolumeState;
  /** When a failed set-up is next tried, on the monotonic clock. Undefined while one is under way. */
  retryAtMs(): number | undefined;
  /** Something that the volume may rest on has changed. */
  refresh(): void;
}

interface VolumeWorkerOptions {
  name: string;
  volume: PodVolume;
  pod: () => Pod;
  spawn: (work: () => Promise<void>) => void;
  /** Ends the worker. */
  signal: AbortSignal;
  clock: Clock;
  onFailure: (message: string) => void;
  onNewState: () => void;
  onOperation: (operation: Omit<VolumeOperation, "plugin" | "migrated">) => void;
}

const RETRY = { initialMs: 500, maxMs: 122_000 };
const USUAL_PATIENCE_MS = 30_000;
const REMINDER_MS = 120_000;
const SOONEST_REFRESH_MS = 1000;
/** A refresh is due by the wall clock, which can jump, and which timers do not follow through a suspend. */
const LONGEST_SLEEP_MS = 300_000;

export function startVolumeWorker(options: VolumeWorkerOptions): VolumeWorker {
  const { name, volume, pod, spawn, signal, clock, onFailure, onNewState, onOperation } = options;
  const wantedAtMs = clock.monotonicMs();
  const backOff = createBackOff(RETRY);
  let state: VolumeState = { kind: "pending" };
  let activity: "idle" | "busy" | "busy, and outdated" = "idle";
  let cancelTimer: Cancel | undefined;
  let dueAtMs: number | undefined;

  function beginIn(delayMs: number): void {
    dueAtMs = clock.monotonicMs() + delayMs;
    if (!signal.aborted) cancelTimer = clock.after(delayMs, begin);
  }

  function succeed(ready: ReadyVolume): void {
    const wasReady = state.kind === "ready";
    state = { kind: "ready", volume: ready };
    if (!wasReady) {
      onOperation({ kind: "become-ready", succeeded: true, durationMs: clock.monotonicMs() - wantedAtMs });
      onNewState();
    }
    if (ready.problem) throw ready.problem;
    backOff.reset();
    const dueInMs = (ready.refreshAtMs ?? Infinity) - clock.nowMs();
    if (dueInMs < Infinity) beginIn(Math.min(Math.max(dueInMs, SOONEST_REFRESH_MS), LONGEST_SLEEP_MS));
  }

  function complain({ message }: VolumeError): void {
    onFailure(message);
    if (state.kind === "ready" || (state.kind === "failed" && state.message === message)) return;
    state = { kind: "failed", message };
    onNewState();
  }

  function waitingFor(what: string, patienceMs = USUAL_PATIENCE_MS): void {
    if (state.kind === "pending") state = { kind: "pending", waitingFor: what };
    cancelTimer?.();
    if (signal.aborted) return;
    cancelTimer = clock.after(patienceMs, () => {
      complain(setUpFailed(name, `still waiting for ${what}`));
      waitingFor(what, REMINDER_MS);
    });
  }

  async function attempt(): Promise<void> {
    const startedAtMs = clock.monotonicMs();
    let succeeded = false;
    try {
      succeed(await volume.setUp(pod(), { signal, waitingFor }).finally(() => cancelTimer?.()));
      succeeded = true;
    } catch (error) {
      beginIn(backOff.nextMs());
      if (!signal.aborted) complain(error instanceof VolumeError ? error : setUpFailed(name, messageOf(error)));
    }
    if (!signal.aborted) onOperation({ kind: "set-up", succeeded, durationMs: clock.monotonicMs() - startedAtMs });
    const isOutdated = activity === "busy, and outdated";
    activity = "idle";
    if (isOutdated) begin();
  }

  function begin(): void {
    cancelTimer?.();
    activity = "busy";
    spawn(attempt);
  }

  onAbort(signal, () => cancelTimer?.());
  begin();
  return {
    state: () => state,
    retryAtMs: () => (activity === "idle" ? dueAtMs : undefined),
    refresh() {
      const isPolled = state.kind === "ready" && state.volume.refreshAtMs !== undefined;
      if (!volume.followsChanges && !isPolled) return;
      if (activity === "idle") begin();
      else activity = "busy, and outdated";
    },
  };
}
