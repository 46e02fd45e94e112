import {
  create,
  isMessage,
  type DescMessage,
  type DescMethod,
  type DescService,
  type Message,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type { Clock } from "@kubelet-ts/base";
import {
  CheckpointContainerRequestSchema,
  ExecSyncRequestSchema,
  ImageService,
  PullImageRequestSchema,
  RunPodSandboxRequestSchema,
  RuntimeService,
  StopContainerRequestSchema,
} from "./api.ts";
import { CriError, type CriErrorCode } from "./errors.ts";

export interface CallOptions {
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Replaces the client's deadline. A call that timed out may still have succeeded. */
  timeoutMs?: number;
}

type Call<Method> = Method extends { input: infer In extends DescMessage; output: infer Out extends DescMessage }
  ? (
      request: MessageInitShape<In>,
      options?: CallOptions,
    ) => Method extends { methodKind: "unary" } ? Promise<MessageShape<Out>> : AsyncIterable<MessageShape<Out>>
  : never;

type Calls<Service extends DescService> = { readonly [Name in keyof Service["method"]]: Call<Service["method"][Name]> };

/** The port for the container runtime: one function for each call of CRI v1. Calls fail with `CriError`. */
export interface CriClient {
  readonly runtime: Calls<typeof RuntimeService>;
  readonly images: Calls<typeof ImageService>;
}

/** A unary call that has ended. */
export interface CriCall {
  /** Such as `runtime.v1.RuntimeService`. */
  readonly service: string;
  /** As in the protocol, such as `RunPodSandbox`. */
  readonly method: string;
  /** It can hold registry passwords and a container's environment. */
  readonly request: Message;
  readonly reply?: Message;
  readonly durationMs: number;
  readonly outcome: "OK" | CriErrorCode;
}

/** Carries messages to a runtime. A timeout of `Infinity` means none. */
export interface Transport {
  unary(method: DescMethod, request: Message, timeoutMs: number, signal?: AbortSignal): Promise<Message>;
  stream(method: DescMethod, request: Message, timeoutMs: number, signal?: AbortSignal): AsyncIterable<Message>;
}

export interface CallSettings {
  /** The deadline of an ordinary call: two minutes by default. Calls that are slow by design get longer. */
  timeoutMs?: number;
  /** Told of each unary call when it ends. It must not throw. */
  onCall?: (call: CriCall) => void;
}

function defaultTimeoutMs(request: Message, ordinaryMs: number): number {
  if (isMessage(request, PullImageRequestSchema)) return Infinity;
  // It may have to pull the sandbox's image first.
  if (isMessage(request, RunPodSandboxRequestSchema)) return 2 * ordinaryMs;
  if (isMessage(request, ExecSyncRequestSchema) && request.timeout === 0n) return Infinity;
  const hasOwnTimeout =
    isMessage(request, ExecSyncRequestSchema) ||
    isMessage(request, StopContainerRequestSchema) ||
    isMessage(request, CheckpointContainerRequestSchema);
  return hasOwnTimeout ? ordinaryMs + Math.max(0, Number(request.timeout)) * 1000 : ordinaryMs;
}

/** What the real client and the fake share: typed functions, default deadlines and the observer. */
export function bindClient(
  transport: Transport,
  clock: Clock,
  { timeoutMs: ordinaryMs = 120_000, onCall }: CallSettings,
): CriClient {
  type Init = MessageInitShape<DescMessage>;

  async function unary(method: DescMethod, init: Init, { signal, timeoutMs }: CallOptions = {}): Promise<Message> {
    signal?.throwIfAborted();
    const request = create(method.input, init);
    let reply: Message | undefined;
    const startedAtMs = clock.monotonicMs();
    let outcome: CriCall["outcome"] = "OK";
    try {
      reply = await transport.unary(method, request, timeoutMs ?? defaultTimeoutMs(request, ordinaryMs), signal);
      return reply;
    } catch (error) {
      outcome = error instanceof CriError ? error.code : "CANCELLED";
      throw error;
    } finally {
      const durationMs = clock.monotonicMs() - startedAtMs;
      onCall?.({ service: method.parent.typeName, method: method.name, request, reply, durationMs, outcome });
    }
  }

  function stream(method: DescMethod, init: Init, options: CallOptions = {}): AsyncIterable<Message> {
    return transport.stream(method, create(method.input, init), options.timeoutMs ?? Infinity, options.signal);
  }

  function bind<Service extends DescService>(service: Service): Calls<Service> {
    const calls = service.methods.map((method) => {
      const send = method.methodKind === "unary" ? unary : stream;
      return [method.localName, (init: Init, options?: CallOptions) => send(method, init, options)];
    });
    return Object.fromEntries(calls) as Calls<Service>;
  }

  return { runtime: bind(RuntimeService), images: bind(ImageService) };
}
