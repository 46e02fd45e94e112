import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from "node:http2";
import { request } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { json } from "node:stream/consumers";
import { facts, type KubeletOptions } from "@kubelet-ts/dev/cluster";
import { KubeConfig } from "@kubernetes/client-node";
import { onTestFinished } from "vitest";
import { nodeFolder } from "./host.ts";

/** Stands between the kubelet and the API server. */
export interface ApiRelay {
  /** For `restartKubelet`. */
  readonly kubeletOptions: KubeletOptions;
  /** The paths, with their queries, of the watches that are open now. */
  watches(): string[];
  /** Ends the open requests. From now on, each new one gets a 429 if `refuses` says so. */
  throttle(refuses: () => boolean): void;
}

export interface ApiRelayOptions {
  /** The lifetime that tokens seem to have. The API server grants no less than ten minutes. */
  readonly tokenSeconds: number;
}

function shortened(reply: unknown, seconds: number): string {
  const { spec, status, ...rest } = reply as { spec: object; status: object };
  const expirationTimestamp = new Date(Date.now() + seconds * 1000).toISOString();
  return JSON.stringify({
    ...rest,
    spec: { ...spec, expirationSeconds: seconds },
    status: { ...status, expirationTimestamp },
  });
}

export async function startApiRelay({ tokenSeconds }: ApiRelayOptions): Promise<ApiRelay> {
  const kubeconfig = new KubeConfig();
  kubeconfig.loadFromFile(facts.kubeletKubeconfig);
  const credentials = {};
  await kubeconfig.applyToHTTPSOptions(credentials);
  const upstream = kubeconfig.getCurrentCluster()?.server ?? "";
  const open = new Set<Http2ServerRequest>();
  let isThrottled: (() => boolean) | undefined;

  function relay(incoming: Http2ServerRequest, response: Http2ServerResponse): void {
    if (isThrottled?.()) {
      response.writeHead(429, { "retry-after": "1", "content-type": "text/plain" }).end("Too many requests\n");
      return;
    }
    const { method, url } = incoming;
    // Left to itself, Node sends the body of a DELETE with no framing, and the server never sees it.
    const framing = method === "GET" ? {} : { "transfer-encoding": "chunked" };
    const headers = { accept: "application/json", "content-type": incoming.headers["content-type"] ?? "", ...framing };
    const outgoing = request(upstream + url, { ...credentials, method, headers }, (reply) => {
      response.writeHead(reply.statusCode ?? 502, { "content-type": "application/json" });
      if (!url.split("?")[0]?.endsWith("/token") || reply.statusCode !== 201) return void reply.pipe(response);
      json(reply).then(
        (body) => response.end(shortened(body, tokenSeconds)),
        () => response.destroy(),
      );
    });
    open.add(incoming);
    response.on("close", () => {
      open.delete(incoming);
      outgoing.destroy();
    });
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  }

  const [cert, key] = ["crt", "key"].map((ending) => readFileSync(`${facts.pki}/apiserver.${ending}`));
  const sockets: Socket[] = [];
  const server = createSecureServer({ cert, key }, relay).on("connection", (socket: Socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });

  const path = `${nodeFolder()}/kubeconfig`;
  const address = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  writeFileSync(path, readFileSync(facts.kubeletKubeconfig, "utf8").replace(upstream, address));
  return {
    kubeletOptions: { flags: [`--kubeconfig=${path}`] },
    watches: () => [...open].map(({ url }) => decodeURIComponent(url)).filter((url) => /\bwatch=(true|1)/.test(url)),
    throttle(refuses) {
      isThrottled = refuses;
      for (const { stream } of open) stream.destroy();
    },
  };
}
