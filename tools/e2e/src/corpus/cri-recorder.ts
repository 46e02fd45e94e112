import { once } from "node:events";
import { connect, constants, createServer, type Http2Session, type IncomingHttpHeaders } from "node:http2";
import { createConnection } from "node:net";
import { facts } from "@kubelet-ts/dev/cluster";

/** One call that the runtime answered, with its protobuf messages still encoded. */
export interface CriCall {
  readonly method: string;
  readonly request: Uint8Array;
  readonly response: Uint8Array;
}

export interface CriRecorder {
  readonly endpoint: string;
  /** Oldest first. */
  readonly calls: readonly CriCall[];
  clear(): void;
  close(): void;
}

const SOCKET = "/run/cri-recorder.sock";
const GRPC_PREFIX_BYTES = 5;

function collect(stream: NodeJS.ReadableStream): () => Uint8Array {
  const chunks: Buffer[] = [];
  stream.on("data", (chunk: Buffer) => chunks.push(chunk));
  return () => Buffer.concat(chunks).subarray(GRPC_PREFIX_BYTES);
}

/** Stands between a kubelet and containerd, and passes every HTTP/2 stream on unchanged. */
export async function recordCri(): Promise<CriRecorder> {
  const calls: CriCall[] = [];
  const sessions = new Set<Http2Session>();
  const server = createServer().on("session", (kubelet) => {
    const runtimeSocket = new URL(facts.runtimeEndpoint).pathname;
    const runtime = connect("http://localhost", { createConnection: () => createConnection(runtimeSocket) });
    sessions.add(kubelet);
    runtime.on("error", () => kubelet.destroy());
    kubelet.on("close", () => runtime.destroy());
    kubelet.on("stream", (down, headers) => {
      const up = runtime.request(headers);
      const [request, response] = [collect(down), collect(up)];
      const method = headers[":path"]?.split("/").at(-1) ?? "";
      let trailers: IncomingHttpHeaders = {};
      down.pipe(up);
      up.on("response", (reply) => {
        if (down.destroyed) return;
        // An error comes as headers alone.
        if ("grpc-status" in reply) return down.respond(reply, { endStream: true });
        down.respond(reply, { waitForTrailers: true });
        up.pipe(down);
      });
      up.on("trailers", (received: IncomingHttpHeaders) => (trailers = received));
      up.on("end", () => calls.push({ method, request: request(), response: response() }));
      up.on("error", () => down.close(constants.NGHTTP2_INTERNAL_ERROR));
      down.on("wantTrailers", () => down.sendTrailers(trailers));
      for (const event of ["error", "close"]) down.on(event, () => up.close(constants.NGHTTP2_CANCEL));
    });
  });
  await once(server.listen(SOCKET), "listening");
  return {
    endpoint: `unix://${SOCKET}`,
    calls,
    clear: () => void calls.splice(0),
    close() {
      server.close();
      for (const session of sessions) session.destroy();
    },
  };
}
