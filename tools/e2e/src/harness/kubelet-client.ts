import { readFileSync } from "node:fs";
import { request as plainRequest, type IncomingMessage } from "node:http";
import { request as secureRequest } from "node:https";
import { text } from "node:stream/consumers";
import { facts } from "@kubelet-ts/dev/cluster";

export interface Caller {
  readonly token?: string;
  readonly cert?: Buffer;
  readonly key?: Buffer;
}

export function certificateCaller(name: string): Caller {
  return { cert: readFileSync(`${facts.pki}/${name}.crt`), key: readFileSync(`${facts.pki}/${name}.key`) };
}

export interface CallOptions {
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  /** 10250 by default. The read-only and health ports are spoken to without TLS. */
  readonly port?: number;
  readonly host?: string;
}

/** The headers that open a WebSocket for exec, attach or port-forward. */
export const WEBSOCKET = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": Buffer.alloc(16).toString("base64"),
  "sec-websocket-protocol": "v4.channel.k8s.io",
};

/**
 * Sends the path as it is written, by default with the API server's own client certificate, and leaves the answer
 * unread. After a 101, read its `socket`.
 */
export function openKubelet(
  path: string,
  { token, cert, key }: Caller = certificateCaller("apiserver-kubelet-client"),
  { body, port = 10_250, host = facts.nodeIp, ...rest }: CallOptions = {},
): Promise<IncomingMessage> {
  const headers = { ...rest.headers, ...(token && { authorization: `Bearer ${token}` }) };
  // The kubelet's serving certificate is self-signed.
  const options = { ...rest, host, port, path, headers, cert, key, rejectUnauthorized: false, agent: false };
  return new Promise((resolve, reject) => {
    (port === 10_248 || port === 10_255 ? plainRequest : secureRequest)(options, resolve)
      .on("upgrade", (response, socket, early) => {
        socket.unshift(early);
        resolve(response);
      })
      .on("error", reject)
      .end(body);
  });
}

/** The whole answer. That of an upgrade is all that was sent until the stream closed, frames and all. */
export async function callKubelet(...call: Parameters<typeof openKubelet>): Promise<{ status: number; body: string }> {
  const response = await openKubelet(...call);
  const status = response.statusCode ?? 0;
  return { status, body: await text(status === 101 ? response.socket : response) };
}

export async function statusAt(...call: Parameters<typeof openKubelet>): Promise<number> {
  const { statusCode = 0, socket } = await openKubelet(...call);
  socket.destroy();
  return statusCode;
}
