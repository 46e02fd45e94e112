import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createScope, onAbort } from "@kubelet-ts/base";
import { chunksOf, pump } from "../bytes.ts";
import type { Connection, HttpHandler, HttpRequest, HttpResponse } from "../network.ts";
import { connectionOf } from "./connection.ts";
import { definedHeaders, headersOf } from "./http-client.ts";
import { verifiedClient } from "./server-tls.ts";

/** How long a client may stay silent on a splice whose other side has ended. */
const HALF_CLOSED_IDLE_MS = 30_000;

function requestOf(message: IncomingMessage, wantsUpgrade: boolean, signal: AbortSignal): HttpRequest {
  return {
    method: message.method ?? "",
    url: message.url ?? "",
    headers: headersOf(message),
    // A handler that refuses a body half-way must still be able to answer.
    body: wantsUpgrade ? chunksOf([]) : message.iterator({ destroyOnReturn: false }),
    remoteAddress: message.socket.remoteAddress?.replace(/^::ffff:(?=\d+\.)/, "") ?? "",
    clientCertificate: verifiedClient(message.socket),
    wantsUpgrade,
    signal,
  };
}

async function send(
  response: Exclude<HttpResponse, { splice: Connection }>,
  out: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const { status, headers, body } = response;
  out.statusCode = status;
  for (const [name, value = ""] of Object.entries(definedHeaders(headers))) out.setHeader(name, value);
  if (body === undefined || typeof body === "string" || body instanceof Uint8Array) {
    out.end(body);
    return;
  }
  out.flushHeaders();
  for await (const chunk of body) if (!out.write(chunk)) await once(out, "drain", { signal });
  out.end();
}

async function splice({ socket }: IncomingMessage, peer: Connection): Promise<void> {
  const client = connectionOf(socket);
  const toClient = async (): Promise<void> => {
    await pump(peer.incoming, client);
    socket.setTimeout(HALF_CLOSED_IDLE_MS, () => socket.destroy());
  };
  // What the peer has still to say is delivered even if it no longer listens.
  const toPeer = async (): Promise<void> => {
    for await (const chunk of client.incoming) await peer.write(chunk).catch(() => {});
    peer.end();
  };
  await Promise.all([toClient(), toPeer()]);
  socket.destroySoon();
}

/** On an upgrade Node hands over the bare socket, so an ordinary answer needs a response of our own making. */
function responseForUpgrade(message: IncomingMessage): ServerResponse {
  const out = new (process.getBuiltinModule("node:http").ServerResponse)(message);
  out.shouldKeepAlive = false;
  out.assignSocket(message.socket);
  message.socket.on("drain", () => out.emit("drain")).resume();
  return out.on("finish", () => message.socket.destroySoon());
}

/** Serves one request, and never rejects. `out` is absent for an upgrade. */
export async function exchange(
  message: IncomingMessage,
  out: ServerResponse | undefined,
  handler: HttpHandler,
  serverSignal: AbortSignal,
): Promise<void> {
  const { socket } = message;
  const { signal, cancel } = createScope(serverSignal);
  const end = (): void => cancel();
  out?.on("close", end);
  // An answer that waits behind another is not told that the connection has closed.
  socket.on("close", end);
  onAbort(signal, () => socket.off("close", end));
  try {
    const response = await handler(requestOf(message, !out, signal)).catch((): HttpResponse => ({ status: 500 }));
    if (!("splice" in response)) return await send(response, out ?? responseForUpgrade(message), signal);
    onAbort(signal, () => response.splice.close());
    if (out) await send({ status: 500 }, out, signal);
    else await splice(message, response.splice);
  } catch {
    socket.destroy();
    cancel();
  }
}
