import http2 from "node:http2";
import type { Socket } from "node:net";
import { Duplex, pipeline, Transform } from "node:stream";
import type { DescMethodServerStreaming, DescMethodUnary } from "@bufbuild/protobuf";
import { Code, ConnectError, type ConnectRouter } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { messageOf } from "@kubelet-ts/base";
import { createAuthorityMask } from "../authority.ts";
import { GrpcError, type AnyInit, type GrpcService } from "../grpc.ts";

const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

function toConnectError(error: unknown): ConnectError {
  return error instanceof GrpcError
    ? new ConnectError(error.detail, Code[error.code])
    : new ConnectError(messageOf(error), Code.Unknown);
}

function route(router: ConnectRouter, { description, handlers }: GrpcService): void {
  for (const method of description.methods) {
    const handler = handlers[method.localName];
    if (!handler) continue;
    if (method.methodKind === "unary") {
      router.rpc(method as DescMethodUnary, async (request, { signal }) => {
        try {
          return (await handler(request, signal)) as AnyInit;
        } catch (error) {
          throw toConnectError(error);
        }
      });
    } else {
      router.rpc(method as DescMethodServerStreaming, async function* (request, { signal }) {
        try {
          yield* handler(request, signal) as AsyncIterable<AnyInit>;
        } catch (error) {
          throw toConnectError(error);
        }
      });
    }
  }
}

/** Gives the function that takes over an accepted connection. */
export function serve(services: readonly GrpcService[]): (socket: Socket) => void {
  const server = http2.createServer(
    connectNodeAdapter({
      connect: false,
      grpcWeb: false,
      acceptCompression: [],
      readMaxBytes: MAX_REQUEST_BYTES,
      routes: (router) => services.forEach((service) => route(router, service)),
    }),
  );
  return (socket) => {
    const mask = createAuthorityMask();
    const readable = new Transform({ transform: (chunk: Buffer, _, done) => done(null, mask(chunk)) });
    const masked = Duplex.from({ readable, writable: socket });
    pipeline(socket, readable, () => masked.destroy());
    server.emit(
      "connection",
      masked.on("error", () => socket.destroy()),
    );
  };
}
