import {
  createScope,
  createWatched,
  runTogether,
  silentLogger,
  systemClock,
  untilWatched,
  type Service,
  type Watched,
} from "@kubelet-ts/base";
import { systemDBus, systemHost } from "@kubelet-ts/host";
import { createLayout, discardEvents, nodeReference, type Verdict } from "@kubelet-ts/kube-model";
import { endPods } from "./end-pods.ts";
import { followLogind, holdShutdown } from "./logind.ts";
import type { Context, NodeShutdownOptions } from "./options.ts";
import { loadTimes, saveTimes } from "./saved-times.ts";

export interface NodeShutdown extends Service {
  /** From logind's warning until the machine is off, or the shutdown is called off. */
  readonly shuttingDown: Watched<boolean>;
  /** Refuses every pod meanwhile. */
  readonly admit: () => Verdict | undefined;
}

const REFUSED: Verdict = { reason: "NodeShutdown", message: "Pod was rejected as the node is shutting down." };

/** Holds back a shutdown or reboot until the pods have ended, from the lowest priority to the highest. */
export function createNodeShutdown(options: NodeShutdownOptions): NodeShutdown {
  const { onTimes = (): void => {}, events = discardEvents, layout = createLayout() } = options;
  const { dbus = systemDBus, host = systemHost, clock = systemClock, logger = silentLogger } = options;
  const context: Context = { ...options, onTimes, events, layout, dbus, host, clock, logger };
  const shuttingDown = createWatched(false);

  shuttingDown.onChange((begun) => {
    logger.info(begun ? "The machine is shutting down" : "The shutdown was called off");
    const message = `Shutdown manager detected shutdown ${begun ? "event" : "cancellation"}`;
    events.record(nodeReference(options.nodeName), "Normal", "NodeShutdown", message);
  });

  /** Pods whose turn has not come when a shutdown is called off keep running. */
  async function endPodsUnlessCalledOff(signal: AbortSignal): Promise<void> {
    const scope = createScope(signal);
    const unsubscribe = shuttingDown.onChange(() => scope.cancel());
    if (!shuttingDown.get()) scope.cancel();
    const startMs = clock.nowMs();
    try {
      await saveTimes(context, { startMs });
      await endPods(context, scope.signal);
      await saveTimes(context, { startMs, endMs: clock.nowMs() });
    } catch (error) {
      if (!scope.signal.aborted || signal.aborted) throw error;
    } finally {
      unsubscribe();
      scope.close();
    }
  }

  async function guard(signal: AbortSignal): Promise<void> {
    onTimes(await loadTimes(context));
    for (;;) {
      const lock = createScope(signal);
      const held = holdShutdown(context, lock.signal);
      try {
        await untilWatched(shuttingDown, (begun) => begun, signal);
        await endPodsUnlessCalledOff(signal);
      } finally {
        lock.cancel();
        await held;
      }
      await untilWatched(shuttingDown, (begun) => !begun, signal);
    }
  }

  return {
    ...runTogether({ run: guard }, { run: (signal) => followLogind(context, shuttingDown.set, signal) }),
    shuttingDown,
    admit: () => (shuttingDown.get() ? REFUSED : undefined),
  };
}
