import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { Server, ServerCredentials, type handleUnaryCall } from "@grpc/grpc-js";

export interface ReceivedSpan {
  readonly traceId: string;
  readonly id: string;
  readonly parentId: string;
  readonly name: string;
  readonly startMs: number;
  readonly endMs: number;
  /** With those of its resource. Only text values are kept. */
  readonly attributes: Readonly<Record<string, string>>;
}

export interface TraceCollector {
  readonly endpoint: string;
  readonly spans: readonly ReceivedSpan[];
  close(): void;
}

/** The bytes of each occurrence of a field in a protobuf message. */
function all(message: Buffer | undefined, wanted: number): Buffer[] {
  const reader = new BinaryReader(message ?? Buffer.alloc(0));
  const found: Buffer[] = [];
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag();
    const bytes = type === WireType.LengthDelimited ? reader.bytes() : reader.skip(type, field);
    if (field === wanted) found.push(Buffer.from(bytes));
  }
  return found;
}

const one = (message: Buffer | undefined, field: number): Buffer => all(message, field)[0] ?? Buffer.alloc(0);

function attributesOf(pairs: Buffer[]): Record<string, string> {
  return Object.fromEntries(pairs.map((pair) => [one(pair, 1).toString(), one(one(pair, 2), 1).toString()]));
}

function spansOf(request: Buffer): ReceivedSpan[] {
  return all(request, 1).flatMap((group) =>
    all(group, 2)
      .flatMap((scope) => all(scope, 2))
      .map((span) => ({
        traceId: one(span, 1).toString("hex"),
        id: one(span, 2).toString("hex"),
        parentId: one(span, 4).toString("hex"),
        name: one(span, 5).toString(),
        startMs: Number(one(span, 7).readBigUInt64LE()) / 1e6,
        endMs: Number(one(span, 8).readBigUInt64LE()) / 1e6,
        attributes: attributesOf([...all(one(group, 1), 1), ...all(span, 9)]),
      })),
  );
}

/** Takes OTLP over gRPC, on loopback. */
export async function startTraceCollector(): Promise<TraceCollector> {
  const spans: ReceivedSpan[] = [];
  const server = new Server();
  const same = (bytes: Buffer): Buffer => bytes;
  const receive: handleUnaryCall<Buffer, Buffer> = ({ request }, reply) => {
    spans.push(...spansOf(request));
    reply(null, Buffer.alloc(0));
  };
  server.register("/opentelemetry.proto.collector.trace.v1.TraceService/Export", receive, same, same, "unary");
  const port = await new Promise<number>((resolve, reject) =>
    server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (error, bound) =>
      error ? reject(error) : resolve(bound),
    ),
  );
  return { endpoint: `127.0.0.1:${port}`, spans, close: () => server.forceShutdown() };
}
