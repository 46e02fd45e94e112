import {
  createBackOff,
  createWakeup,
  createWatched,
  messageOf,
  type Clock,
  type Logger,
  type Service,
  type Watched,
} from "@kubelet-ts/base";
import type { ContainerEventResponse } from "@kubelet-ts/cri-client/api";
import type { PlegRuntime } from "./sightings.ts";

export interface EventStreamOptions {
  runtime: PlegRuntime;
  onEvent: (event: ContainerEventResponse) => void;
  clock: Clock;
  logger: Logger;
}

/** Stays subscribed to the runtime's events. */
export interface EventStream extends Service {
  /** Since when the subscription has held, on the monotonic clock, or `Infinity` while there is none. */
  readonly openSinceMs: Watched<number>;
  /** Cuts the wait for the next try short, for when the runtime has come back. */
  retryNow(): void;
}

/** A runtime sends no sign that it has accepted a subscription, so one counts as open once it has lasted this long. */
const SETTLE_MS = 500;
const MAX_RETRY_MS = 60_000;

export function createEventStream({ runtime, onEvent, clock, logger }: EventStreamOptions): EventStream {
  const openSinceMs = createWatched(Infinity);
  const retry = createWakeup(clock);
  const backOff = createBackOff({ initialMs: 1000, maxMs: MAX_RETRY_MS });
  let hasComplained = false;

  /** Returns why the subscription ended. */
  async function follow(signal: AbortSignal): Promise<string> {
    const cancelTimer = clock.after(SETTLE_MS, () => {
      hasComplained = false;
      openSinceMs.set(clock.monotonicMs());
    });
    try {
      for await (const event of runtime.getContainerEvents({}, { signal })) onEvent(event);
      return "the runtime ended the stream";
    } catch (error) {
      signal.throwIfAborted();
      return messageOf(error);
    } finally {
      cancelTimer();
    }
  }

  return {
    openSinceMs,
    retryNow: retry.wake,
    async run(signal) {
      for (;;) {
        const reason = await follow(signal);
        if (!hasComplained) logger.info("No events from the runtime; listing containers every second", { reason });
        hasComplained = true;
        if (clock.monotonicMs() - openSinceMs.get() > MAX_RETRY_MS) backOff.reset();
        openSinceMs.set(Infinity);
        await retry.wait(signal, backOff.nextMs());
      }
    },
  };
}
