import { once } from "node:events";
import { createServer as createHttpServer, type IncomingHttpHeaders, type RequestListener } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { createServer as createHttpsServer } from "node:https";
import type { AddressInfo, Server, Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { facts } from "@kubelet-ts/dev/cluster";
import { certificateCaller } from "./kubelet-client.ts";

export interface Seen {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly atMs: number;
  readonly connection: unknown;
}

/** A server on the node's address, for probes and hooks to call. */
export interface Target {
  readonly host: string;
  readonly port: number;
  /** The requests so far, or those for one path. */
  seen(path?: string): Seen[];
  close(this: void): void;
}

async function listen(server: Server, seen: readonly Seen[]): Promise<Target> {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket));
  await once(server.listen(0, facts.nodeIp), "listening");
  return {
    host: facts.nodeIp,
    port: (server.address() as AddressInfo).port,
    seen: (path) => seen.filter((request) => path === undefined || request.path === path),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** With `tls`, its certificate is for another name and from an authority that no probe trusts. */
export function serveHttp(answer: RequestListener = (_, reply) => reply.end(), { tls = false } = {}): Promise<Target> {
  const seen: Seen[] = [];
  const listener: RequestListener = (request, reply) => {
    seen.push({ path: request.url ?? "", headers: request.headers, atMs: Date.now(), connection: request.socket });
    answer(request, reply);
  };
  const server = tls
    ? createHttpsServer(certificateCaller("apiserver-kubelet-client"), listener)
    : createHttpServer(listener);
  return listen(server, seen);
}

/** Speaks `grpc.health.v1.Health/Check`. A request's `path` is the service that it asked about. */
export function serveGrpcHealth(isServing: (service: string) => boolean): Promise<Target> {
  const seen: Seen[] = [];
  const server = createHttp2Server((request, reply) => {
    const answer = (body: Buffer): void => {
      // Five bytes frame a message, and two more start its only field.
      const service = body.subarray(7).toString();
      seen.push({ path: service, headers: request.headers, atMs: Date.now(), connection: request.stream.session });
      reply.setHeader("content-type", "application/grpc");
      reply.addTrailers({ "grpc-status": "0" });
      reply.end(Buffer.from([0, 0, 0, 0, 2, 8, isServing(service) ? 1 : 2]));
    };
    buffer(request).then(answer, () => reply.destroy());
  });
  return listen(server, seen);
}
