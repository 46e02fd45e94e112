import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { facts } from "@kubelet-ts/dev/cluster";
import type { Findings } from "./findings.ts";
import { GRPC_PORT, HTTP_PORT } from "./pods.ts";

export interface Targets {
  wasAskedFor(name: string): boolean;
  close(): void;
}

/** A gRPC health check's reply of SERVING, with its frame. */
const SERVING = Uint8Array.of(0, 0, 0, 0, 2, 8, 1);

/** Answers the corpus's probes and hooks on the node's address, and notes what they sent. */
export async function serveTargets(findings: Findings): Promise<Targets> {
  const asked: string[] = [];
  const note = (what: string, value: unknown): void => {
    asked.push(what);
    findings.note(`target ${what}`, /post-start|pre-stop/.test(what) ? "hook" : "probe", value);
  };
  const http = createHttpServer(({ method, url, headers }, response) => {
    note(`${method} ${url}`, headers);
    response.end();
  });
  const grpc = createHttp2Server((request, response) => {
    // The request is one short message, whose only text is the service's name.
    request.once("data", (message: Buffer) =>
      note(`${request.url} ${message.toString().replaceAll(/[^\w-]/g, "")}`, "asked"),
    );
    response.setHeader("content-type", "application/grpc");
    response.addTrailers({ "grpc-status": "0" });
    request.once("end", () => response.end(SERVING));
  });
  await once(http.listen(HTTP_PORT, facts.nodeIp), "listening");
  await once(grpc.listen(GRPC_PORT, facts.nodeIp), "listening");
  return {
    wasAskedFor: (name) => asked.some((what) => what.includes(name)),
    close() {
      http.close().closeAllConnections();
      grpc.close();
    },
  };
}
