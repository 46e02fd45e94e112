import { setMaxListeners } from "node:events";
import type { OutgoingHttpHeaders } from "node:http2";
import {
  abortable,
  createBackOff,
  messageOf,
  sleep,
  systemClock,
  systemRandom,
  withTimeout,
  type Clock,
  type Random,
} from "@kubelet-ts/base";
import {
  problemWithServer,
  invalidKubeconfig,
  type ConnectionSettings,
  type Credentials,
} from "../connection-settings.ts";
import type { ApiRequest, ApiResponse, ApiTransport } from "../transport.ts";
import { openConnection, StreamRefused, type Connection } from "./http2-connection.ts";
import { chooseProxy, type Environment } from "./proxy-choice.ts";

export interface Http2TransportOptions extends ConnectionSettings {
  /** The API server takes the part before the slash as the manager of the fields that we write. */
  userAgent?: string;
  /** Where `HTTPS_PROXY` and `NO_PROXY` are read: this process's own by default. */
  environment?: Environment;
  clock?: Clock;
  random?: Random;
}

export interface Http2Transport extends ApiTransport {
  /** Fails what is running, and whatever is sent later. */
  close(): void;
}

const CONNECT_TIMEOUT_MS = 10_000;
const CREDENTIALS_TIMEOUT_MS = 30_000;
const CREDENTIALS_MAX_AGE_MS = 60_000;
const MAX_ATTEMPTS = 3;

/**
 * Sends everything over one connection, made on first use. Only while the server's limit on streams is reached is
 * another opened, so that a node's many watches never starve its calls.
 */
export function createHttp2Transport(options: Http2TransportOptions): Http2Transport {
  const {
    server,
    userAgent = "kubelet/v1.34.3 (linux) kubelet-ts",
    environment = process.env,
    clock = systemClock,
    random = systemRandom,
  } = options;
  const problem = problemWithServer(server);
  if (problem) throw invalidKubeconfig(`the API server's address ${problem}`);
  const route = { ...options, proxy: chooseProxy(options, environment) };
  const pathPrefix = new URL(server).pathname.replace(/\/+$/, "");
  const closing = new AbortController();
  const lifetime = closing.signal;
  setMaxListeners(0, lifetime);
  const backOff = createBackOff({ initialMs: 50, maxMs: 1000, random });
  let connections: Connection[] = [];
  let credentials: Credentials = {};
  let credentialsDueMs = -Infinity;
  let wereRejected = false;
  let dialDueMs = -Infinity;
  // Callers share each of these, so a node's hundreds of watches make one attempt between them.
  let reading: Promise<void> | undefined;
  let dialing: Promise<void> | undefined;
  const stopListening = options.onNewCredentials?.(() => (credentialsDueMs = -Infinity));

  async function readCredentials(): Promise<void> {
    const last = { wereRejected };
    wereRejected = false;
    credentialsDueMs = clock.monotonicMs() + CREDENTIALS_MAX_AGE_MS;
    const fresh = await withTimeout(clock, CREDENTIALS_TIMEOUT_MS, lifetime, (signal) =>
      abortable(options.credentials(last), signal),
    );
    if (fresh.ca !== credentials.ca || fresh.cert !== credentials.cert) for (const old of connections) old.retire();
    credentials = fresh;
  }

  async function dial(): Promise<void> {
    const waitMs = dialDueMs - clock.monotonicMs();
    if (waitMs > 0) await sleep(clock, waitMs, lifetime);
    try {
      await readCredentials();
      const connection = await withTimeout(clock, CONNECT_TIMEOUT_MS, lifetime, (signal) =>
        openConnection(route, credentials, { clock, signal, lifetime }),
      );
      if (!connection.isOpen()) throw new Error("the server closed the connection at once");
      connections.push(connection);
      backOff.reset();
    } catch (error) {
      dialDueMs = clock.monotonicMs() + backOff.nextMs();
      throw new Error(`${server}: ${describe(error)}`, { cause: error });
    }
  }

  function pick(): Connection | undefined {
    connections = connections.filter((connection) => connection.isOpen());
    const [chosen, spare, ...others] = connections.filter((connection) => connection.hasRoom());
    // One spare is kept, or a node at the very limit would open a connection for every other call.
    if (spare) for (const other of others) if (other.isIdle()) other.retire();
    return chosen;
  }

  function headersOf({ method, path, body }: ApiRequest): OutgoingHttpHeaders {
    return {
      ":method": method,
      ":path": pathPrefix + path,
      accept: "application/json",
      "user-agent": userAgent,
      ...(body && { "content-type": body.type }),
      ...(credentials.token && { authorization: `Bearer ${credentials.token}` }),
    };
  }

  async function sendOnce(request: ApiRequest, signal: AbortSignal): Promise<ApiResponse> {
    if (!reading && pick() && clock.monotonicMs() >= credentialsDueMs) {
      // If they cannot be read just now, the old ones go on working; the next connection reports why.
      reading = Promise.allSettled([readCredentials()]).then(() => (reading = undefined));
    }
    if (reading) await abortable(reading, signal);
    for (;;) {
      signal.throwIfAborted();
      lifetime.throwIfAborted();
      const connection = pick();
      if (connection) return connection.request(headersOf(request), request.body?.text, signal);
      dialing ??= dial().finally(() => (dialing = undefined));
      await abortable(dialing, signal);
    }
  }

  return {
    async send(request, signal) {
      for (let attempt = 1; ; attempt++) {
        try {
          const response = await sendOnce(request, signal);
          if (response.status === 401) {
            wereRejected = true;
            credentialsDueMs = -Infinity;
          }
          return response;
        } catch (error) {
          if (!(error instanceof StreamRefused) || attempt === MAX_ATTEMPTS) throw error;
        }
      }
    },
    close() {
      stopListening?.();
      closing.abort(new Error("the transport was closed"));
    },
  };
}

/** A name with several addresses fails with an error that has no message of its own. */
function describe(error: unknown): string {
  return error instanceof AggregateError ? error.errors.map(messageOf).join("; ") : messageOf(error).trim();
}
