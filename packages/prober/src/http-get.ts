import { codeOf, KubeletError, messageOf } from "@kubelet-ts/base";
import type { Connection, Network } from "@kubelet-ts/host";
import { goQuote } from "@kubelet-ts/kube-model";
import { describeDialError, describeReadError } from "./address.ts";
import { readReply, type Reply } from "./http-reply.ts";
import { encodeRequest, redirected, urlOf, type GetRequest } from "./http-request.ts";

const MAX_REQUESTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** A probe asks whether the container answers, not who it is. */
const ANY_CERTIFICATE = { insecure: true };

/** The code of a request that was sent with TLS to a server that speaks none. */
export const NOT_TLS = "ERR_SSL_WRONG_VERSION_NUMBER";

function describeError(error: unknown, request: GetRequest, isConnected: boolean): string {
  const code = codeOf(error) ?? "";
  if (code === "TIMEOUT") return "context deadline exceeded (Client.Timeout exceeded while awaiting headers)";
  if (code === NOT_TLS) return "http: server gave HTTP response to HTTPS client";
  if (code.startsWith("ERR_SSL_")) return `tls: ${code.slice("ERR_SSL_".length).toLowerCase().replaceAll("_", " ")}`;
  if (code === "MALFORMED") return `net/http: HTTP/1.x transport connection broken: ${messageOf(error)}`;
  if (code.startsWith("BAD_")) return messageOf(error);
  return isConnected ? describeReadError(error, request) : describeDialError(error, request);
}

/** Where a reply sends us next, if that is on the same host. */
function nextRequest(request: GetRequest, { status, location }: Reply, sent: number): GetRequest | undefined {
  const next = location !== undefined && REDIRECTS.has(status) ? redirected(request, location) : undefined;
  if (next?.host !== request.host) return undefined;
  if (sent >= MAX_REQUESTS) throw new KubeletError("BAD_REDIRECT", `stopped after ${MAX_REQUESTS} redirects`);
  return next;
}

/**
 * Follows redirects, each on a new connection, and lends the last reply to `use`, which must not throw. With no reply it
 * throws an error that has the cause's code and Go's wording.
 */
export async function httpGet<T>(
  network: Pick<Network, "dial">,
  first: GetRequest,
  signal: AbortSignal,
  use: (reply: Reply) => Promise<T>,
): Promise<T> {
  for (let request = first, sent = 1; ; sent++) {
    const { scheme, host, port } = request;
    let connection: Connection | undefined;
    try {
      if (scheme !== "http" && scheme !== "https") {
        throw new KubeletError("BAD_SCHEME", `unsupported protocol scheme ${goQuote(scheme)}`);
      }
      const bytes = encodeRequest(request);
      connection = await network.dial({ host, port, tls: scheme === "https" ? ANY_CERTIFICATE : undefined }, signal);
      // A server may answer and hang up without reading, so only the reply tells how it went.
      connection.write(bytes).catch(() => {});
      const reply = await readReply(connection.incoming);
      const next = nextRequest(request, reply, sent);
      if (!next) return await use(reply);
      request = next;
    } catch (cause) {
      const message = `Get ${goQuote(urlOf(request))}: ${describeError(cause, request, connection !== undefined)}`;
      throw new KubeletError(codeOf(cause) ?? "UNKNOWN", message, { cause });
    } finally {
      connection?.close();
    }
  }
}
