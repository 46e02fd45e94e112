import {
  codeOf,
  createBackOff,
  createTokenBucket,
  createWakeup,
  formatTime,
  messageOf,
  silentLogger,
  sleep,
  systemClock,
  systemRandom,
  type Service,
} from "@kubelet-ts/base";
import type { EventRecorder, KubeEvent } from "@kubelet-ts/kube-model";
import { isTransient, retryAfterMs } from "./api-error.ts";
import { createEventCounter, type Occurrence, type Series } from "./event-series.ts";
import type { FollowerOptions } from "./reflector.ts";
import { events, objectKey } from "./resources.ts";

export interface EventRecorderOptions extends FollowerOptions {
  nodeName: string;
  /** Events have this limit instead of the client's, so they never delay its other calls. Zero means none. */
  qps?: number;
  burst?: number;
}

const COMPONENT = "kubelet";
/** An event marks a step of a pod, whose next call or status should have the CPU and the API server first. */
const GIVE_WAY_MS = 50;
const MAX_QUEUED = 1000;
const MAX_MESSAGE_LENGTH = 16_384;
/** With the back-off below, about two minutes. */
const MAX_ATTEMPTS = 14;

/** Writes Events in the background, one at a time and in order. Repeats that wait in the queue become one write. */
export function createEventRecorder({
  client,
  nodeName,
  qps = 50,
  burst = 100,
  clock = systemClock,
  random = systemRandom,
  logger = silentLogger,
}: EventRecorderOptions): Service & EventRecorder {
  const count = createEventCounter(clock);
  const queue = new Map<Series, Occurrence>();
  const wakeup = createWakeup(clock);
  const bucket = createTokenBucket({ perSecond: qps, burst, clock });
  let isOverflowing = false;

  async function write(
    series: Series,
    { about, type, reason, message }: Occurrence,
    signal: AbortSignal,
  ): Promise<void> {
    await bucket.take(signal);
    const options = { signal, unmetered: true };
    const metadata = { name: series.name, namespace: about.namespace || "default" };
    const latest = { count: series.count, lastTimestamp: formatTime(series.lastMs), message };
    const event: KubeEvent = {
      metadata,
      involvedObject: about,
      type,
      reason,
      ...latest,
      firstTimestamp: formatTime(series.firstMs),
      source: { component: COMPONENT, host: nodeName },
      reportingComponent: COMPONENT,
      reportingInstance: nodeName,
    };
    const create = (): Promise<KubeEvent> => client.create(events, event, options);
    const patch = (): Promise<KubeEvent> => client.patch(events, metadata, latest, options);
    try {
      await (series.isCreated ? patch() : create());
    } catch (error) {
      // The server lets an event expire after an hour, and a creation whose reply was lost may have worked.
      if (codeOf(error) !== (series.isCreated ? "NotFound" : "AlreadyExists")) throw error;
      await (series.isCreated ? create() : patch());
    }
    series.isCreated = true;
  }

  async function deliver(series: Series, occurrence: Occurrence, signal: AbortSignal): Promise<void> {
    const backOff = createBackOff({ initialMs: 500, maxMs: 10_000, random });
    for (let attempt = 1; ; attempt++) {
      try {
        return await write(series, occurrence, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (!isTransient(error) || attempt === MAX_ATTEMPTS) {
          // Refusals are routine: a namespace that is being deleted takes no events.
          logger.debug(2, "Gave up on an event", {
            event: series.name,
            reason: occurrence.reason,
            err: messageOf(error),
          });
          return;
        }
        await sleep(clock, Math.max(backOff.nextMs(), retryAfterMs(error)), signal);
      }
    }
  }

  return {
    record(about, type, reason, message) {
      logger.debug(3, "Event occurred", {
        object: objectKey(about),
        fieldPath: about.fieldPath,
        type,
        reason,
        message,
      });
      const counted = count({ about, type, reason, message: message.slice(0, MAX_MESSAGE_LENGTH) });
      if (!counted) return;
      if (queue.size < MAX_QUEUED || queue.has(counted.series)) {
        queue.set(counted.series, counted.occurrence);
        wakeup.wake();
      } else if (!isOverflowing) {
        isOverflowing = true;
        logger.warn("Too many events are waiting for the API server, so new ones are dropped", { limit: MAX_QUEUED });
      }
    },
    async run(signal) {
      try {
        for (;;) {
          for (const [series, occurrence] of queue) {
            queue.delete(series);
            await deliver(series, occurrence, signal);
          }
          isOverflowing = false;
          await wakeup.wait(signal);
          await sleep(clock, GIVE_WAY_MS, signal);
        }
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    },
  };
}
