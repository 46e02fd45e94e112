import type { IncomingMessage } from "node:http";
import { onAbort } from "@kubelet-ts/base";
import type { HttpHeaders, IncomingResponse, OutgoingRequest } from "../network.ts";
import { clientTlsOptions } from "./connection.ts";

/** Unlike `message.headers`, this keeps every value of a repeated name. */
export function headersOf(message: IncomingMessage): HttpHeaders {
  return Object.fromEntries(Object.entries(message.headersDistinct).map(([name, all]) => [name, all?.join(", ")]));
}

export function definedHeaders(headers: HttpHeaders = {}): HttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined));
}

export function request(outgoing: OutgoingRequest, signal: AbortSignal): Promise<IncomingResponse> {
  const { url, socketPath, method, headers, body, tls } = outgoing;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const target = new URL(url);
    // An `import` of node:http would load Node's whole fetch and WebSocket client with it.
    const { Agent, request: send } =
      target.protocol === "https:" ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
    const options = {
      socketPath,
      method,
      headers: definedHeaders(headers),
      agent: new Agent(),
      ...clientTlsOptions(tls),
    };
    let response: IncomingMessage | undefined;
    const call = send(target, options, (message) => {
      // The reader of the body gets the error; until there is one, it must not end the process.
      response = message.on("error", () => {});
      resolve({ status: message.statusCode ?? 0, headers: headersOf(message), body: message });
    });
    const detach = onAbort(signal, () => (response ?? call).destroy(signal.reason));
    call.on("close", detach).on("error", reject).end(body);
  });
}
