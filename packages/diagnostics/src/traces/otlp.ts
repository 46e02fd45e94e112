import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

export type Attributes = Readonly<Record<string, string | undefined>>;

export interface Span {
  readonly traceId: Uint8Array;
  readonly id: Uint8Array;
  readonly parentId?: Uint8Array;
  readonly name: string;
  readonly kind: "internal" | "client";
  /** Since the epoch. */
  readonly startMs: number;
  readonly endMs: number;
  readonly attributes: Attributes;
  /** A short reason, if it failed. */
  readonly error?: string;
}

// Field numbers and enumerations of opentelemetry.proto.trace.v1 and its neighbours.
const REQUEST = { resourceSpans: 1 };
const RESOURCE_SPANS = { resource: 1, scopeSpans: 2 };
const RESOURCE = { attributes: 1 };
const SCOPE_SPANS = { scope: 1, spans: 2 };
const SCOPE = { name: 1 };
const SPAN = { traceId: 1, id: 2, parentId: 4, name: 5, kind: 6, start: 7, end: 8, attributes: 9, status: 15 };
const KEY_VALUE = { key: 1, value: 2 };
const ANY_VALUE = { string: 1 };
const STATUS = { message: 2, code: 3 };
const KINDS = { internal: 1, client: 3 };
const STATUS_ERROR = 2;

const delimited = (writer: BinaryWriter, field: number): BinaryWriter => writer.tag(field, WireType.LengthDelimited);
const nanosOf = (ms: number): bigint => BigInt(Math.round(ms * 1000)) * 1000n;

function nested(writer: BinaryWriter, field: number, write: () => unknown): void {
  delimited(writer, field).fork();
  write();
  writer.join();
}

function writeAttributes(writer: BinaryWriter, field: number, attributes: Attributes): void {
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    nested(writer, field, () => {
      delimited(writer, KEY_VALUE.key).string(key);
      nested(writer, KEY_VALUE.value, () => delimited(writer, ANY_VALUE.string).string(value));
    });
  }
}

function writeSpan(writer: BinaryWriter, span: Span): void {
  const { parentId, error } = span;
  delimited(writer, SPAN.traceId).bytes(span.traceId);
  delimited(writer, SPAN.id).bytes(span.id);
  if (parentId) delimited(writer, SPAN.parentId).bytes(parentId);
  delimited(writer, SPAN.name).string(span.name);
  writer.tag(SPAN.kind, WireType.Varint).int32(KINDS[span.kind]);
  writer.tag(SPAN.start, WireType.Bit64).fixed64(nanosOf(span.startMs));
  writer.tag(SPAN.end, WireType.Bit64).fixed64(nanosOf(span.endMs));
  writeAttributes(writer, SPAN.attributes, span.attributes);
  if (error === undefined) return;
  nested(writer, SPAN.status, () => {
    delimited(writer, STATUS.message).string(error);
    writer.tag(STATUS.code, WireType.Varint).int32(STATUS_ERROR);
  });
}

/** An `ExportTraceServiceRequest`. */
export function encodeSpans(resource: Attributes, spans: readonly Span[]): Uint8Array {
  const writer = new BinaryWriter();
  nested(writer, REQUEST.resourceSpans, () => {
    nested(writer, RESOURCE_SPANS.resource, () => writeAttributes(writer, RESOURCE.attributes, resource));
    nested(writer, RESOURCE_SPANS.scopeSpans, () => {
      nested(writer, SCOPE_SPANS.scope, () => delimited(writer, SCOPE.name).string("@kubelet-ts/diagnostics"));
      for (const span of spans) nested(writer, SCOPE_SPANS.spans, () => writeSpan(writer, span));
    });
  });
  return writer.finish();
}
