import { isIPv6 } from "node:net";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { Client, credentials, status } from "@grpc/grpc-js";
import { abortable } from "@kubelet-ts/base";
import type { GrpcHealth, GrpcHealthRequest } from "../network.ts";

const CHECK = "/grpc.health.v1.Health/Check";
const STATUS_NAMES = ["UNKNOWN", "SERVING", "NOT_SERVING", "SERVICE_UNKNOWN"];
/** The request has only `service`, and the reply only `status`. */
const ONLY_FIELD = 1;

function encodeRequest(service: string): Buffer {
  return Buffer.from(new BinaryWriter().tag(ONLY_FIELD, WireType.LengthDelimited).string(service).finish());
}

function decodeReply(bytes: Buffer): string {
  const reader = new BinaryReader(bytes);
  let value = 0;
  while (reader.pos < reader.len) {
    const [field, wireType] = reader.tag();
    if (field === ONLY_FIELD && wireType === WireType.Varint) value = reader.int32();
    else reader.skip(wireType, field);
  }
  return STATUS_NAMES[value] ?? String(value);
}

export async function grpcHealth(request: GrpcHealthRequest, signal: AbortSignal): Promise<GrpcHealth> {
  const { host, port, service, userAgent } = request;
  signal.throwIfAborted();
  const client = new Client(`dns:${isIPv6(host) ? `[${host}]` : host}:${port}`, credentials.createInsecure(), {
    "grpc.primary_user_agent": userAgent,
    "grpc.enable_http_proxy": 0,
    "grpc.enable_channelz": 0,
    "grpc.enable_retries": 0,
    "grpc.service_config_disable_resolution": 1,
    // The shared pool would hand over an earlier connection, or the back-off of an earlier failure.
    "grpc.use_local_subchannel_pool": 1,
  });
  let call: { cancel(): void } | undefined;
  const answer = new Promise<GrpcHealth>((resolve) => {
    call = client.makeUnaryRequest(CHECK, encodeRequest, decodeReply, service, (error, reply = "UNKNOWN") => {
      if (error) resolve({ kind: "failed", code: status[error.code] ?? String(error.code), detail: error.details });
      else resolve({ kind: "answered", status: reply });
    });
  });
  try {
    return await abortable(answer, signal);
  } finally {
    call?.cancel();
    client.close();
  }
}
