import { abortable, onAbort, withTimeout, type Clock } from "@kubelet-ts/base";
import type { Connection, HttpRequest, HttpResponse, Network } from "@kubelet-ts/host";
import { listHeader, protocolsWithoutToken } from "./credentials.ts";
import { Refusal, text } from "./responses.ts";
import { holdingPings } from "./spdy-pings.ts";

export interface UpgradePorts {
  readonly network: Pick<Network, "dial">;
  readonly clock: Clock;
  /** Zero for none. */
  readonly idleTimeoutMs: number;
}

const HANDSHAKE_TIMEOUT_MS = 30_000;
const MAX_REPLY_BYTES = 64 * 1024;
const END_OF_HEAD = "\r\n\r\n";
/** Only what a handshake needs is passed on, so no credential reaches the runtime, whatever header it came in. */
const HANDSHAKE_HEADERS = [
  "upgrade",
  "origin",
  "sec-websocket-key",
  "sec-websocket-version",
  "sec-websocket-extensions",
];

function handshakeFor({ method, headers }: HttpRequest, url: URL): Buffer {
  const protocols = protocolsWithoutToken(headers);
  const lines = [
    `${method} ${url.pathname}${url.search} HTTP/1.1`,
    `host: ${url.host}`,
    "connection: Upgrade",
    "content-length: 0",
    ...HANDSHAKE_HEADERS.flatMap((name) => (headers[name] === undefined ? [] : `${name}: ${headers[name]}`)),
    ...listHeader(headers, "x-stream-protocol-version").map((version) => `x-stream-protocol-version: ${version}`),
    ...(protocols.length > 0 ? [`sec-websocket-protocol: ${protocols.join(", ")}`] : []),
  ];
  return Buffer.from(lines.join("\r\n") + END_OF_HEAD, "latin1");
}

/** Reads the reply's head and any body of a stated length. `received` may go on past them. */
async function readReply(
  chunks: AsyncIterator<Uint8Array>,
): Promise<{ status: number; body: string; received: Buffer }> {
  let received = Buffer.alloc(0);
  while (received.length <= MAX_REPLY_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    received = Buffer.concat([received, next.value]);
    const headLength = received.indexOf(END_OF_HEAD);
    if (headLength < 0) continue;
    const head = received.toString("latin1", 0, headLength);
    const status = /^HTTP\/1\.[01] (101|[45]\d\d)\b/.exec(head)?.[1];
    if (status === undefined) break;
    const body = received.subarray(headLength + END_OF_HEAD.length);
    const bodyLength = Number(/^content-length: *(\d+)/im.exec(head)?.[1] ?? 0);
    if (body.length >= bodyLength)
      return { status: Number(status), body: body.toString("utf8", 0, bodyLength), received };
  }
  throw new Refusal(502, "the runtime's streaming server neither accepted nor refused the upgrade");
}

async function* startingWith(first: Uint8Array, rest: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield first;
  yield* { [Symbol.asyncIterator]: () => rest };
}

/** Closes a stream through which nothing has passed either way. */
function closingWhenIdle(
  connection: Connection,
  { clock, idleTimeoutMs }: UpgradePorts,
  signal: AbortSignal,
): Connection {
  if (idleTimeoutMs <= 0) return connection;
  let activeAtMs = clock.monotonicMs();
  const check = (): void => {
    const leftMs = activeAtMs + idleTimeoutMs - clock.monotonicMs();
    if (leftMs > 0) cancelTimer = clock.after(leftMs, check);
    else connection.close();
  };
  let cancelTimer = clock.after(idleTimeoutMs, check);
  onAbort(signal, () => cancelTimer());

  async function* incoming(): AsyncGenerator<Uint8Array> {
    for await (const chunk of connection.incoming) {
      activeAtMs = clock.monotonicMs();
      yield chunk;
    }
  }
  const write = (bytes: Uint8Array): Promise<void> => {
    activeAtMs = clock.monotonicMs();
    return connection.write(bytes);
  };
  return { ...connection, incoming: incoming(), write };
}

/**
 * Hands an upgrade to the runtime's streaming server, which speaks SPDY and WebSocket itself. The client is joined to
 * it only after a 101: a refused client must not be left with a connection on which to send requests of its own.
 */
export async function proxyUpgrade(request: HttpRequest, location: string, ports: UpgradePorts): Promise<HttpResponse> {
  const { signal } = request;
  // Some runtimes leave out the scheme.
  const url = new URL(location, "http://127.0.0.1");
  const secure = url.protocol === "https:";
  const address = {
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || (secure ? 443 : 80)),
    // A runtime signs its own certificate, and the CRI has no way to say who did.
    tls: secure ? { insecure: true } : undefined,
  };
  const handshake = async (): Promise<HttpResponse> => {
    const connection = await ports.network.dial(address, signal);
    const chunks = connection.incoming[Symbol.asyncIterator]();
    await connection.write(handshakeFor(request, url));
    const { status, body, received } = await readReply(chunks);
    if (status !== 101) {
      connection.close();
      return text(status, body);
    }
    const stream = { ...connection, incoming: startingWith(received, chunks) };
    const isSpdy = /^spdy\//i.test(request.headers["upgrade"] ?? "");
    return { splice: closingWhenIdle(isSpdy ? holdingPings(stream, ports.clock, signal) : stream, ports, signal) };
  };
  // The connection lives by the request's signal, which also closes it after a failure here.
  return withTimeout(ports.clock, HANDSHAKE_TIMEOUT_MS, signal, (limited) => abortable(handshake(), limited));
}
