import type { DescMessage, DescService, Message, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { Code } from "@connectrpc/connect";
import { KubeletError } from "@kubelet-ts/base";

/** The port for gRPC on Unix sockets, with unary calls and streams of replies. */
export interface Grpc {
  /** Connects at the first call, and again at the first after the server has gone. */
  dial(socketPath: string): GrpcConnection;
  /** Replaces what is at the path, whose folder must exist. `load` is first called when someone connects. */
  listen(socketPath: string, load: () => Promise<readonly GrpcService[]>): Promise<GrpcListener>;
  /**
   * Stays connected, to learn of a server's death when no call is in flight. It calls back once the server has answered,
   * and resolves when the server is gone, at once if there is none.
   */
  whileUp(socketPath: string, onUp: () => void, signal: AbortSignal): Promise<void>;
}

export interface GrpcConnection {
  client<Service extends DescService>(service: Service): GrpcClient<Service>;
  /** Calls in flight and later ones fail with `Canceled`. */
  close(): void;
}

export interface GrpcListener {
  /** Removes the socket and drops every connection. */
  close(): Promise<void>;
}

export interface CallOptions {
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** None by default. A call that timed out may still have succeeded. */
  timeoutMs?: number;
}

type Call<Method> = Method extends { input: infer In extends DescMessage; output: infer Out extends DescMessage }
  ? (
      request: MessageInitShape<In>,
      options?: CallOptions,
    ) => Method extends { methodKind: "unary" } ? Promise<MessageShape<Out>> : AsyncIterable<MessageShape<Out>>
  : never;

/** Calls fail with `GrpcError`. */
export type GrpcClient<Service extends DescService> = {
  readonly [Name in keyof Service["method"]]: Call<Service["method"][Name]>;
};

type Handler<Method> = Method extends { input: infer In extends DescMessage; output: infer Out extends DescMessage }
  ? (
      request: MessageShape<In>,
      signal: AbortSignal,
    ) => Method extends { methodKind: "unary" }
      ? MessageInitShape<Out> | Promise<MessageInitShape<Out>>
      : AsyncIterable<MessageInitShape<Out>>
  : never;

/** A handler's signal aborts when the caller leaves. Throw a `GrpcError` to choose the code, which is else `Unknown`. */
export type Handlers<Service extends DescService> = {
  -readonly [Name in keyof Service["method"]]?: Handler<Service["method"][Name]>;
};

export type AnyInit = MessageInitShape<DescMessage>;

export interface GrpcService {
  readonly description: DescService;
  readonly handlers: Readonly<Record<string, ((request: Message, signal: AbortSignal) => unknown) | undefined>>;
}

/** Methods that are left out answer `Unimplemented`. */
export function implement<Service extends DescService>(description: Service, handlers: Handlers<Service>): GrpcService {
  return { description, handlers: handlers as GrpcService["handlers"] };
}

/** As Go spells them, such as `DeadlineExceeded`. */
export type GrpcCode = keyof typeof Code;

/** A call that failed. The message has Go's form, because it ends up in events that tools match on. */
export class GrpcError extends KubeletError<GrpcCode> {
  /** What the server said, without the code. */
  readonly detail: string;

  constructor(code: GrpcCode, detail: string, options?: ErrorOptions) {
    super(code, `rpc error: code = ${code} desc = ${detail}`, options);
    this.detail = detail;
  }
}
