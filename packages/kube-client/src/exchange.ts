import {
  createScope,
  createTokenBucket,
  formatDuration,
  jittered,
  messageOf,
  silentLogger,
  sleep,
  systemClock,
  systemRandom,
  type Cancel,
  type Clock,
  type Logger,
  type Random,
} from "@kubelet-ts/base";
import { ApiError } from "./api-error.ts";
import { createAvailabilityLog } from "./availability.ts";
import { errorOfReply, readLines, readText } from "./replies.ts";
import type { ApiRequest, ApiResponse, ApiTransport } from "./transport.ts";

/** A call that has ended, with all its attempts. */
export interface ApiCall {
  readonly method: ApiRequest["method"];
  readonly durationMs: number;
  /** The part of it that was spent under the client's own rate limit. */
  readonly throttledMs: number;
  readonly sentBytes: number;
  /** Zero unless it succeeded. */
  readonly receivedBytes: number;
}

export interface KubeClientOptions {
  transport: ApiTransport;
  /** Calls a second, 50 by default; zero means no limit. Watches are not counted. */
  qps?: number;
  burst?: number;
  /** The deadline of a call, with its waits and retries. 30 s by default. */
  timeoutMs?: number;
  /** The limit on a reply, and on one event of a watch. 128 MiB by default. */
  maxReplyBytes?: number;
  /** Told of each attempt, a watch's too. It has an error in place of a status if the server was not reached. */
  onAttempt?: (attempt: { method: ApiRequest["method"]; status?: number; error?: unknown }) => void;
  /** Not told of watches. */
  onCall?: (call: ApiCall) => void;
  clock?: Clock;
  random?: Random;
  /** Told once when the API server goes away, and once when it is back. */
  logger?: Logger;
}

export interface CallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
  /** For a caller with a rate limit of its own: the call neither waits for the client's nor counts against it. */
  unmetered?: boolean;
}

/** Requests under a deadline and a rate limit. Each fails with an `ApiError`, or with its signal's reason. */
export interface Exchange {
  call(request: ApiRequest, options?: CallOptions): Promise<string>;
  /** Each line renews the deadline. */
  stream(request: ApiRequest, options: CallOptions): AsyncGenerator<string>;
}

interface Deadline {
  readonly signal: AbortSignal;
  leftMs(): number;
  renew(): void;
  end(): void;
}

const MAX_ATTEMPTS = 10;

function startDeadline(clock: Clock, timeoutMs: number, parent = new AbortController().signal): Deadline {
  const scope = createScope(parent);
  let dueMs = 0;
  let cancelTimer: Cancel | undefined;
  const expire = (): void =>
    scope.cancel(new ApiError("Timeout", `the API server did not answer within ${formatDuration(timeoutMs)}`));
  const renew = (): void => {
    cancelTimer?.();
    dueMs = clock.monotonicMs() + timeoutMs;
    cancelTimer = clock.after(timeoutMs, expire);
  };
  renew();
  return {
    signal: scope.signal,
    leftMs: () => dueMs - clock.monotonicMs(),
    renew,
    end() {
      cancelTimer?.();
      scope.close();
    },
  };
}

export function createExchange({
  transport,
  qps = 50,
  burst = 100,
  timeoutMs = 30_000,
  maxReplyBytes = 128 * 2 ** 20,
  onAttempt,
  onCall,
  clock = systemClock,
  random = systemRandom,
  logger = silentLogger,
}: KubeClientOptions): Exchange {
  const bucket = createTokenBucket({ perSecond: qps, burst, clock });
  const availability = createAvailabilityLog(clock, logger);

  function explain(error: unknown, signal: AbortSignal): unknown {
    if (signal.aborted) return signal.reason;
    if (error instanceof ApiError) return error;
    return new ApiError("Unreachable", `cannot reach the API server: ${messageOf(error)}`, { cause: error });
  }

  async function send(request: ApiRequest, signal: AbortSignal): Promise<ApiResponse> {
    try {
      const response = await transport.send(request, signal);
      logger.debug(6, "API request", { method: request.method, path: request.path, status: response.status });
      availability.answered(response.status);
      onAttempt?.({ method: request.method, status: response.status });
      return response;
    } catch (error) {
      if (!signal.aborted) availability.unreachable(error);
      if (!signal.aborted || signal.reason instanceof ApiError) onAttempt?.({ method: request.method, error });
      throw error;
    }
  }

  /** A server that sends `Retry-After` has not acted on the request, so any method can be repeated. */
  async function accepted(request: ApiRequest, deadline: Deadline): Promise<ApiResponse> {
    for (let attempt = 1; ; attempt++) {
      const response = await send(request, deadline.signal);
      if (response.status >= 200 && response.status < 300) return response;
      const error = errorOfReply(response, await readText(response.body, maxReplyBytes));
      const isBusy = response.status === 429 || response.status >= 500;
      if (!isBusy || error.retryAfterMs === undefined || attempt === MAX_ATTEMPTS) throw error;
      const delayMs = jittered(random, error.retryAfterMs, 0.2);
      if (delayMs >= deadline.leftMs()) throw error;
      await sleep(clock, delayMs, deadline.signal);
    }
  }

  return {
    async call(request, options = {}) {
      const deadline = startDeadline(clock, options.timeoutMs ?? timeoutMs, options.signal);
      const startedAtMs = clock.monotonicMs();
      let throttledMs: number | undefined;
      let reply = "";
      try {
        if (!options.unmetered) await bucket.take(deadline.signal);
        throttledMs = clock.monotonicMs() - startedAtMs;
        reply = await readText((await accepted(request, deadline)).body, maxReplyBytes);
        return reply;
      } catch (error) {
        throw explain(error, deadline.signal);
      } finally {
        deadline.end();
        const durationMs = clock.monotonicMs() - startedAtMs;
        onCall?.({
          method: request.method,
          durationMs,
          throttledMs: throttledMs ?? durationMs,
          sentBytes: Buffer.byteLength(request.body?.text ?? ""),
          receivedBytes: Buffer.byteLength(reply),
        });
      }
    },
    async *stream(request, options) {
      const deadline = startDeadline(clock, options.timeoutMs ?? timeoutMs, options.signal);
      try {
        for await (const line of readLines((await accepted(request, deadline)).body, maxReplyBytes)) {
          deadline.renew();
          yield line;
        }
      } catch (error) {
        throw explain(error, deadline.signal);
      } finally {
        deadline.end();
      }
    },
  };
}
