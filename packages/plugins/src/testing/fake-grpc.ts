import { posix } from "node:path";
import { create, fromBinary, toBinary, type DescMessage, type DescMethod, type Message } from "@bufbuild/protobuf";
import { abortable, createScope, messageOf, onAbort, type Clock, type Scope } from "@kubelet-ts/base";
import type { FakeHost } from "@kubelet-ts/host/testing";
import { bindConnection } from "../connection.ts";
import { GrpcError, type AnyInit, type Grpc, type GrpcService } from "../grpc.ts";

/** Servers in memory, whose sockets show in the fake host. */
export interface FakeGrpc extends Grpc {
  /** As `kill -9` of the server at a path: its connections break, and its socket stays behind. */
  kill(socketPath: string): void;
}

interface Server {
  readonly life: Scope;
  services(): Promise<readonly GrpcService[]>;
}

function overTheWire(schema: DescMessage, message: unknown): Message {
  return fromBinary(schema, toBinary(schema, create(schema, message as AnyInit)));
}

async function* answer(
  server: Server,
  method: DescMethod,
  request: AnyInit,
  signal: AbortSignal,
): AsyncIterable<Message> {
  const service = (await server.services()).find(({ description }) => description.typeName === method.parent.typeName);
  const handler = service?.handlers[method.localName];
  if (!handler) throw new GrpcError("Unimplemented", `unknown method ${method.name}`);
  try {
    const result = handler(overTheWire(method.input, request), signal);
    const replies = method.methodKind === "unary" ? [result] : (result as AsyncIterable<unknown>);
    for await (const reply of replies) yield overTheWire(method.output, reply);
  } catch (error) {
    throw error instanceof GrpcError ? error : new GrpcError("Unknown", messageOf(error));
  }
}

export function createFakeGrpc({ host, clock }: { host: FakeHost; clock: Clock }): FakeGrpc {
  const byInode = new Map<number | undefined, Server>();
  const end = (server: Server | undefined): void => server?.life.cancel();

  function serverAt(socketPath: string): Server | undefined {
    const server = byInode.get(host.now.stat(socketPath)?.inode);
    return server?.life.signal.aborted ? undefined : server;
  }

  return {
    kill: (socketPath) => end(serverAt(socketPath)),

    dial(socketPath) {
      let server: Server | undefined;
      return bindConnection(async function* (method, request, _, signal) {
        // A connection outlives the name of its socket.
        if (!server || server.life.signal.aborted) server = serverAt(socketPath);
        if (!server) throw new GrpcError("Unavailable", `nobody listens on ${socketPath}`);
        const call = createScope(signal);
        const detach = onAbort(server.life.signal, () => call.cancel(new GrpcError("Unavailable", "connection lost")));
        const replies = answer(server, method, request, call.signal)[Symbol.asyncIterator]();
        try {
          for (;;) {
            const next = await abortable(replies.next(), call.signal);
            if (next.done) return;
            yield next.value;
          }
        } finally {
          detach();
          call.cancel();
          replies.return?.().catch(() => {});
        }
      }, clock);
    },

    async listen(socketPath, load) {
      host.now.list(posix.dirname(socketPath));
      host.now.remove(socketPath);
      host.putSpecial(socketPath, "socket");
      let loaded: Promise<readonly GrpcService[]> | undefined;
      const server = { life: createScope(new AbortController().signal), services: () => (loaded ??= load()) };
      byInode.set(host.now.stat(socketPath)?.inode, server);
      return {
        async close() {
          if (!server.life.signal.aborted) host.now.remove(socketPath);
          end(server);
        },
      };
    },

    whileUp: (socketPath, onUp, signal) =>
      abortable(
        new Promise((resolve) => {
          const server = serverAt(socketPath);
          if (!server) return resolve();
          onUp();
          onAbort(server.life.signal, resolve);
        }),
        signal,
      ),
  };
}
