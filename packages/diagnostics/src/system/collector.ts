import { Client, credentials } from "@grpc/grpc-js";
import { onAbort } from "@kubelet-ts/base";
import type { Collector } from "../traces/exporter.ts";

const EXPORT = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
const CHANNEL_OPTIONS = { "grpc.enable_channelz": 0, "grpc.max_reconnect_backoff_ms": 5000 };

/** Connects at the first `send`, and again whenever the collector comes back. */
export function connectCollector(endpoint: string): Collector {
  let client: Client | undefined;
  return {
    send(request, signal) {
      const connection = (client ??= new Client(endpoint, credentials.createInsecure(), CHANNEL_OPTIONS));
      return new Promise((resolve, reject) => {
        const same = (bytes: Buffer): Buffer => bytes;
        const call = connection.makeUnaryRequest(EXPORT, same, same, Buffer.from(request), (error) => {
          detach();
          if (error) reject(signal.aborted ? signal.reason : error);
          else resolve();
        });
        const detach = onAbort(signal, () => call.cancel());
      });
    },
    close: () => client?.close(),
  };
}
