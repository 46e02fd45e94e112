import { once } from "node:events";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { Server as TlsServer } from "node:tls";
import { KubeletError, untilAborted } from "@kubelet-ts/base";
import type { HttpHandler, HttpServer, ServeOptions, SocketServeOptions } from "../network.ts";
import { exchange } from "./http-exchange.ts";
import { serverTlsOptions } from "./server-tls.ts";

/**
 * A client's next request may overtake the end of our answer, but no more are kept waiting. With a queue Node stops
 * reading, and would not notice that the client has gone.
 */
const MAX_OPEN_REQUESTS = 2;

function createServer({ tls, limits = {} }: ServeOptions | SocketServeOptions): Server {
  const { maxHeaderBytes = 2 ** 20, headersTimeoutMs = 32_000, idleTimeoutMs = 90_000, maxConnections } = limits;
  const options = {
    maxHeaderSize: maxHeaderBytes,
    headersTimeout: headersTimeoutMs,
    requestTimeout: Math.max(headersTimeoutMs, 300_000),
    connectionsCheckingInterval: headersTimeoutMs / 2,
    keepAliveTimeout: idleTimeoutMs,
    // Finds a client that vanished while it followed a quiet stream.
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
    allowHalfOpen: true,
  };
  // An `import` of node:http would load Node's whole fetch and WebSocket client with it.
  const server = tls
    ? process
        .getBuiltinModule("node:https")
        .createServer({ ...options, ...serverTlsOptions(tls), handshakeTimeout: headersTimeoutMs })
    : process.getBuiltinModule("node:http").createServer(options);
  if (maxConnections !== undefined) server.maxConnections = maxConnections;
  return server;
}

export async function serve(
  options: ServeOptions | SocketServeOptions,
  handler: HttpHandler,
  signal: AbortSignal,
): Promise<HttpServer> {
  signal.throwIfAborted();
  const server = createServer(options);
  const sockets = new Set<Socket>();
  const exchanges = new Set<Promise<void>>();

  function begin(message: IncomingMessage, out?: ServerResponse): void {
    const ended = exchange(message, out, handler, signal).then(() => void exchanges.delete(ended));
    exchanges.add(ended);
  }

  const openRequests = new WeakMap<Socket, number>();
  function admit(message: IncomingMessage, out: ServerResponse): void {
    const { socket } = message;
    const count = (change: number): number => {
      const open = (openRequests.get(socket) ?? 0) + change;
      openRequests.set(socket, open);
      return open;
    };
    if (count(1) > MAX_OPEN_REQUESTS) return void socket.destroy();
    out.on("finish", () => count(-1));
    begin(message, out);
  }

  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  server.on("request", admit);
  server.on("upgrade", (message, socket, early) => {
    socket.on("error", () => socket.destroy());
    if (early.length > 0) socket.unshift(early);
    begin(message);
  });
  await once("path" in options ? server.listen(options.path) : server.listen(options.port, options.host), "listening");
  // A failed accept, as when descriptors run out, costs that one connection.
  server.on("error", () => {});

  async function closeOnAbort(): Promise<void> {
    await untilAborted(signal);
    const released = once(server.close(), "close");
    for (const socket of sockets) socket.destroy();
    await Promise.all([released, ...exchanges]);
  }

  return {
    port: "path" in options ? 0 : (server.address() as AddressInfo).port,
    closed: closeOnAbort(),
    setTls(tls) {
      if (!(server instanceof TlsServer)) throw new KubeletError("EINVAL", "this server was started without TLS");
      const next = serverTlsOptions(tls);
      server.setSecureContext(next);
      Object.assign(server, { requestCert: next.requestCert });
    },
  };
}
