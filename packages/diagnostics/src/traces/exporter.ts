import { createWakeup, messageOf, sleep, withTimeout, type Clock, type Logger, type Service } from "@kubelet-ts/base";
import { encodeSpans, type Attributes, type Span } from "./otlp.ts";

/** The port for an OpenTelemetry collector. */
export interface Collector {
  /** Takes an encoded `ExportTraceServiceRequest`. */
  send(request: Uint8Array, signal: AbortSignal): Promise<void>;
  close(): void;
}

export interface Exporter extends Service {
  /** It never waits: a span that finds the queue full is dropped. */
  add(span: Span): void;
}

const MAX_QUEUED_SPANS = 4096;
const MAX_BATCH_SPANS = 512;
const GATHER_MS = 1000;
const SEND_TIMEOUT_MS = 10_000;
const RETRY_MS = 5000;

export function createExporter(collector: Collector, resource: Attributes, clock: Clock, logger: Logger): Exporter {
  const queue: Span[] = [];
  const wakeup = createWakeup(clock);
  let failing = false;

  async function sendBatch(signal: AbortSignal): Promise<void> {
    const batch = queue.slice(0, MAX_BATCH_SPANS);
    try {
      await withTimeout(clock, SEND_TIMEOUT_MS, signal, (timed) => collector.send(encodeSpans(resource, batch), timed));
      queue.splice(0, batch.length);
      if (failing) logger.info("The trace collector takes spans again");
      failing = false;
    } catch (error) {
      signal.throwIfAborted();
      if (!failing) logger.warn("Cannot send traces; retrying", { err: messageOf(error) });
      // A batch that the collector will never take must not hold up the rest for ever.
      if (queue.length === MAX_QUEUED_SPANS) queue.splice(0, batch.length);
      failing = true;
      await sleep(clock, RETRY_MS, signal);
    }
  }

  return {
    add(span) {
      if (queue.length < MAX_QUEUED_SPANS) queue.push(span);
      wakeup.wake();
    },
    async run(signal) {
      try {
        for (;;) {
          await wakeup.wait(signal, Infinity);
          await sleep(clock, GATHER_MS, signal);
          while (queue.length > 0) await sendBatch(signal);
        }
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        collector.close();
      }
    },
  };
}
