import { fromBinary, toBinary, type DescMethod, type Message } from "@bufbuild/protobuf";
import { Client, credentials, Metadata, type ChannelOptions, type ServiceError } from "@grpc/grpc-js";
import { onAbort, systemClock } from "@kubelet-ts/base";
import { ImageService } from "../api.ts";
import { bindClient, type CallSettings, type CriClient, type Transport } from "../client.ts";
import { socketPathOf } from "../endpoint.ts";
import { codeOfStatus, CriError, deadlineExceeded } from "../errors.ts";

export interface CriClientOptions extends CallSettings {
  /** Such as `unix:///run/containerd/containerd.sock`. */
  endpoint: string;
  /** Where the image service listens, if not on `endpoint`. */
  imageEndpoint?: string;
}

export interface ClosableCriClient extends CriClient {
  /** Lets go of the sockets. Later calls fail, and those in flight run to their end. */
  close(): void;
}

const MIB = 1024 * 1024;
/** Node fires a longer timer at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

const CHANNEL_OPTIONS: ChannelOptions = {
  // An exec's reply carries up to 16 MiB for each of its two streams.
  "grpc.max_receive_message_length": 64 * MIB,
  // A list of a full node arrives in one go.
  "grpc-node.flow_control_window": 4 * MIB,
  // Dialling a local socket costs nothing, and gRPC's default would wait up to two minutes.
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 500,
  "grpc.use_local_subchannel_pool": 1,
  "grpc.enable_channelz": 0,
  "grpc.enable_retries": 0,
  "grpc.enable_http_proxy": 0,
};

function toCriError(error: ServiceError): CriError {
  const code = codeOfStatus(error.code);
  // grpc-js describes its own timeouts with timings, which would make every such event differ from the last.
  const isOwnTimeout = code === "DEADLINE_EXCEEDED" && error.details.startsWith("Deadline exceeded");
  return isOwnTimeout ? deadlineExceeded() : new CriError(code, error.details, { cause: error });
}

/** The arguments that grpc-js takes for either kind of call. */
function callArguments(
  method: DescMethod,
  request: Message,
  timeoutMs: number,
): [string, (request: Message) => Buffer, (bytes: Buffer) => Message, Message, Metadata, { deadline: number }] {
  return [
    `/${method.parent.typeName}/${method.name}`,
    (message) => Buffer.from(toBinary(method.input, message)),
    (bytes) => fromBinary(method.output, bytes, { readUnknownFields: false }),
    request,
    new Metadata(),
    { deadline: timeoutMs > MAX_TIMEOUT_MS ? Infinity : Date.now() + Math.ceil(timeoutMs) },
  ];
}

function createTransport(connectionFor: (method: DescMethod) => Client): Transport {
  return {
    unary: (method, request, timeoutMs, signal) =>
      new Promise((resolve, reject) => {
        const call = connectionFor(method).makeUnaryRequest(
          ...callArguments(method, request, timeoutMs),
          (error, reply) => {
            detach?.();
            if (error) reject(signal?.aborted ? signal.reason : toCriError(error));
            else resolve(reply as Message);
          },
        );
        const detach = signal && onAbort(signal, () => call.cancel());
      }),

    async *stream(method, request, timeoutMs, signal) {
      signal?.throwIfAborted();
      const call = connectionFor(method).makeServerStreamRequest(...callArguments(method, request, timeoutMs));
      // Cancelling is reported as an error, which may come after the reader has left.
      call.on("error", () => {});
      const detach = signal && onAbort(signal, () => call.cancel());
      try {
        for await (const message of call) yield message as Message;
      } catch (error) {
        signal?.throwIfAborted();
        throw toCriError(error as ServiceError);
      } finally {
        detach?.();
        call.cancel();
      }
    },
  };
}

/** Connects at the first call, and again whenever the runtime comes back. Meanwhile calls fail with `UNAVAILABLE`. */
export function createCriClient({ endpoint, imageEndpoint, ...settings }: CriClientOptions): ClosableCriClient {
  const runtimePath = socketPathOf(endpoint);
  const imagePath = imageEndpoint ? socketPathOf(imageEndpoint) : runtimePath;
  const connections = new Map<string, Client>();
  let closed = false;

  function connectionFor(method: DescMethod): Client {
    if (closed) throw new CriError("CANCELLED", "the client is closed");
    const path = method.parent === ImageService ? imagePath : runtimePath;
    const connection =
      connections.get(path) ?? new Client(`unix://${path}`, credentials.createInsecure(), CHANNEL_OPTIONS);
    connections.set(path, connection);
    return connection;
  }

  return {
    ...bindClient(createTransport(connectionFor), systemClock, settings),
    close() {
      closed = true;
      for (const connection of connections.values()) connection.close();
      connections.clear();
    },
  };
}
