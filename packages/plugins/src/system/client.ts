import type { DescMethodStreaming, DescMethodUnary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { abortable } from "@kubelet-ts/base";
import type { Exchange } from "../connection.ts";
import { GrpcError, type AnyInit, type GrpcCode } from "../grpc.ts";
import { BASE_URL, createSessions, openSession } from "./sessions.ts";

export interface Channel {
  readonly exchange: Exchange;
  close(): void;
}

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
/** The header that tells a server its deadline has eight digits. */
const MAX_TIMEOUT_MS = 99_999_999;

function toGrpcError(thrown: unknown): GrpcError {
  const error = ConnectError.from(thrown);
  // Only what a server sent has metadata. Connect has several codes for a broken connection, where Go has one.
  const isOwn = error.metadata.keys().next().done === true;
  if (isOwn && error.code === Code.DeadlineExceeded)
    return new GrpcError("DeadlineExceeded", "context deadline exceeded");
  const code = isOwn && error.code !== Code.ResourceExhausted ? "Unavailable" : (Code[error.code] as GrpcCode);
  return new GrpcError(code, error.rawMessage, { cause: error });
}

async function* only(request: AnyInit): AsyncIterable<AnyInit> {
  yield request;
}

export function createChannel(socketPath: string): Channel {
  const sessionManager = createSessions(socketPath);
  const transport = createGrpcTransport({
    baseUrl: BASE_URL,
    sessionManager,
    acceptCompression: [],
    readMaxBytes: MAX_REPLY_BYTES,
  });
  return {
    async *exchange(method, request, timeoutMs, signal) {
      const told = timeoutMs > MAX_TIMEOUT_MS ? undefined : Math.ceil(timeoutMs);
      try {
        if (method.methodKind === "unary") {
          const call = transport.unary(method as DescMethodUnary, signal, told, undefined, request);
          yield (await abortable(call, signal)).message;
        } else {
          const call = transport.stream(method as DescMethodStreaming, signal, told, undefined, only(request));
          yield* (await abortable(call, signal)).message;
        }
      } catch (error) {
        throw toGrpcError(error);
      }
    },
    close: () => sessionManager.close(),
  };
}

export async function whileUp(socketPath: string, onUp: () => void, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const session = openSession(socketPath).once("remoteSettings", onUp);
  try {
    await abortable(new Promise((resolve) => session.once("close", resolve)), signal);
  } finally {
    session.destroy();
  }
}
