import { once } from "node:events";
import {
  connect as connectHttp2,
  constants,
  type ClientHttp2Session,
  type ClientHttp2Stream,
  type OutgoingHttpHeaders,
} from "node:http2";
import { isIP } from "node:net";
import { checkServerIdentity, connect as connectTls, createSecureContext, type TLSSocket } from "node:tls";
import { formatDuration, onAbort, type Cancel, type Clock } from "@kubelet-ts/base";
import type { ConnectionSettings, Credentials } from "../connection-settings.ts";
import type { ApiResponse } from "../transport.ts";
import { addressOf } from "./proxy-choice.ts";

export interface Connection {
  /** Whether it takes new requests at all. */
  isOpen(): boolean;
  /** Whether the server's limit on streams allows one more now. */
  hasRoom(): boolean;
  isIdle(): boolean;
  request(headers: OutgoingHttpHeaders, body: string | undefined, signal: AbortSignal): Promise<ApiResponse>;
  /** Takes no new requests, and gives the running ones some time to end. */
  retire(): void;
}

/** The server turned a request away before it looked at it, so it is safe to send it again. */
export class StreamRefused extends Error {}

const PING_PERIOD_MS = 10_000;
const PING_TIMEOUT_MS = 10_000;
/** Node cannot ping a connection that is closing, so its watches must move to one that is checked. */
const RETIREMENT_MS = 30_000;
/** The default of 64 KiB would take many round trips over a large list. */
const WINDOW_BYTES = 4 * 2 ** 20;

async function dial(
  { server, serverName, insecure, proxy }: ConnectionSettings,
  { ca, cert, key }: Credentials,
  signal: AbortSignal,
): Promise<TLSSocket> {
  const target = addressOf(new URL(server));
  const name = serverName ?? target.host;
  // A key that does not match fails here, before there is a tunnel to close.
  const secureContext = createSecureContext({ ca, cert, key });
  const trust = { secureContext, rejectUnauthorized: !insecure };
  return connectTls({
    ...target,
    ...trust,
    socket: proxy ? await (await import("./tunnel.ts")).openTunnel(new URL(proxy), target, trust, signal) : undefined,
    ALPNProtocols: ["h2"],
    servername: isIP(name) ? undefined : name,
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
  });
}

function keepChecking(session: ClientHttp2Session, clock: Clock, drop: (why: string) => void): Cancel {
  let cancelTimer = clock.after(PING_PERIOD_MS, ping);
  function ping(): void {
    if (session.closed || session.destroyed) return;
    cancelTimer = clock.after(PING_TIMEOUT_MS, () =>
      drop(`no answer to a ping within ${formatDuration(PING_TIMEOUT_MS)}`),
    );
    session.ping((error) => {
      if (error) return;
      cancelTimer();
      cancelTimer = clock.after(PING_PERIOD_MS, ping);
    });
  }
  return () => cancelTimer();
}

async function* bodyOf(stream: ClientHttp2Stream, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* stream.iterator({ destroyOnReturn: false });
    signal.throwIfAborted();
    // When its connection closes, a stream ends as if it were complete.
    if (stream.rstCode) throw new Error("the connection closed in the middle of a reply");
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    if (!stream.readableEnded) cancel(stream);
  }
}

function cancel(stream: ClientHttp2Stream): void {
  stream.close(constants.NGHTTP2_CANCEL);
  stream.destroy();
}

function responseOf(stream: ClientHttp2Stream, signal: AbortSignal): Promise<ApiResponse> {
  return new Promise((resolve, reject) => {
    const fail = (error: unknown): void =>
      reject(
        stream.rstCode === constants.NGHTTP2_REFUSED_STREAM ? new StreamRefused("the request was turned away") : error,
      );
    stream.on("error", fail);
    // An error costs a stack trace, so none is made for a request that was answered.
    const failUnanswered = (): void => fail(new Error("the connection closed before the reply"));
    stream.once("close", failUnanswered);
    stream.once("response", (headers) => {
      stream.off("close", failUnanswered);
      resolve({
        status: headers[":status"] ?? 0,
        retryAfter: headers["retry-after"],
        dateMs: Date.parse(headers.date ?? "") || undefined,
        body: bodyOf(stream, signal),
      });
    });
    const detach = onAbort(signal, () => {
      reject(signal.reason);
      cancel(stream);
    });
    stream.once("close", detach);
  });
}

function supervise(session: ClientHttp2Session, socket: TLSSocket, clock: Clock, lifetime: AbortSignal): Connection {
  let streams = 0;
  let cancelRetirement: Cancel | undefined;
  const isOpen = (): boolean => !session.closed && !session.destroyed;
  const drop = (why: string): void => {
    session.destroy(new Error(why));
    // Node would wait for a silent peer to take its goodbye.
    socket.destroy();
  };
  const retire = (): void => {
    if (socket.destroyed) return;
    cancelRetirement ??= clock.after(RETIREMENT_MS, () => drop("the connection was replaced"));
    session.close();
  };
  const stopChecking = keepChecking(session, clock, drop);
  const detach = onAbort(lifetime, () => drop("the transport was closed"));
  session.once("goaway", retire);
  socket.once("close", () => {
    stopChecking();
    cancelRetirement?.();
    detach();
  });

  return {
    isOpen,
    hasRoom: () => isOpen() && streams < Math.max(1, session.remoteSettings.maxConcurrentStreams ?? Infinity),
    isIdle: () => streams === 0,
    request(headers, body, signal) {
      const stream = session.request(headers, { endStream: body === undefined });
      streams += 1;
      stream.once("close", () => (streams -= 1));
      if (body !== undefined) stream.end(body);
      return responseOf(stream, signal);
    },
    retire,
  };
}

/** Resolves once the server has told its limits. `signal` ends the attempt, and `lifetime` the connection. */
export async function openConnection(
  settings: ConnectionSettings,
  credentials: Credentials,
  { clock, signal, lifetime }: { clock: Clock; signal: AbortSignal; lifetime: AbortSignal },
): Promise<Connection> {
  const socket = await dial(settings, credentials, signal);
  try {
    await once(socket, "secureConnect", { signal });
    if (socket.alpnProtocol !== "h2") throw new Error("the server, or a proxy before it, does not speak HTTP/2");
    const session = connectHttp2(settings.server, {
      createConnection: () => socket,
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES },
      maxSessionMemory: 64,
    });
    await new Promise((resolve, reject) => {
      // This listener stays: a later error reaches callers through their streams.
      session.on("error", reject);
      session.once("close", () => reject(new Error("the server closed the connection at once")));
      session.once("remoteSettings", resolve);
      onAbort(signal, () => reject(signal.reason));
    });
    session.setLocalWindowSize(WINDOW_BYTES);
    return supervise(session, socket, clock, lifetime);
  } catch (error) {
    socket.destroy();
    throw signal.aborted ? signal.reason : error;
  }
}
