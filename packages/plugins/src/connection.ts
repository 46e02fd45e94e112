import type { DescMethod, DescService, Message } from "@bufbuild/protobuf";
import { createScope, onAbort, type Clock } from "@kubelet-ts/base";
import { GrpcError, type AnyInit, type CallOptions, type GrpcClient, type GrpcConnection } from "./grpc.ts";

/** Carries one call. A unary call is a stream of one reply. `timeoutMs` is only for the server to know. */
export type Exchange = (
  method: DescMethod,
  request: AnyInit,
  timeoutMs: number,
  signal: AbortSignal,
) => AsyncIterable<Message>;

/** What the real connection and the fake share: typed functions, deadlines and cancellation. */
export function bindConnection(exchange: Exchange, clock: Clock, onClose?: () => void): GrpcConnection {
  const open = createScope(new AbortController().signal);

  async function* stream(method: DescMethod, request: AnyInit, options: CallOptions = {}): AsyncIterable<Message> {
    const { signal, timeoutMs = Infinity } = options;
    const call = createScope(open.signal);
    const detach = signal && onAbort(signal, () => call.cancel(signal.reason));
    const expire = (): void => call.cancel(new GrpcError("DeadlineExceeded", "context deadline exceeded"));
    const cancelTimer = timeoutMs === Infinity ? undefined : clock.after(timeoutMs, expire);
    try {
      call.signal.throwIfAborted();
      yield* exchange(method, request, timeoutMs, call.signal);
    } catch (error) {
      call.signal.throwIfAborted();
      throw error;
    } finally {
      cancelTimer?.();
      detach?.();
      call.cancel();
    }
  }

  async function unary(method: DescMethod, request: AnyInit, options?: CallOptions): Promise<Message> {
    for await (const reply of stream(method, request, options)) return reply;
    throw new GrpcError("Internal", "the server sent no reply");
  }

  return {
    client<Service extends DescService>(service: Service) {
      const calls = service.methods.map((method) => {
        const send = method.methodKind === "unary" ? unary : stream;
        return [method.localName, (request: AnyInit, options?: CallOptions) => send(method, request, options)];
      });
      return Object.fromEntries(calls) as GrpcClient<Service>;
    },
    close() {
      open.cancel(new GrpcError("Canceled", "the connection is closed"));
      onClose?.();
    },
  };
}
