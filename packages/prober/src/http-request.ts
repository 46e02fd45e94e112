import { KubeletError } from "@kubelet-ts/base";
import { goQuote, type HttpGetAction } from "@kubelet-ts/kube-model";
import { formatAddress, type Address } from "./address.ts";

export interface GetRequest extends Address {
  readonly scheme: string;
  /** The path and the query, ready for the request line. */
  readonly target: string;
  /** By canonical name. A name can repeat. */
  readonly headers: readonly Header[];
}

type Header = readonly [name: string, value: string];

/** A GET has no body, and its connection is never kept. */
const OWN_HEADERS = new Set(["Host", "User-Agent", "Content-Length", "Transfer-Encoding", "Trailer"]);
export const TOKEN: RegExp = /^[!#$%&'*+.^_`|~\w-]+$/;
/** A control character other than tab. */
export const NOT_IN_VALUE: RegExp = /[^\t -~\x80-\uffff]/;

function escapeBytes(bytes: string, unsafe: RegExp): string {
  return bytes.replace(unsafe, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`);
}

/**
 * A probe's path is read as a URL, of which only the path and the query count. Unlike in a browser, dot segments stay.
 * A path that is not a well-formed URL is taken literally.
 */
export function requestTarget(text: string): string {
  const bytes = Buffer.from(text).toString("latin1");
  const [, path = "", query = ""] =
    /^(?:(?:[a-z][a-z\d+.-]*:)?\/\/(?!\/)[^/?#]*)?([^?#]*)(\?[^#]*)?/i.exec(bytes) ?? [];
  const escapeAll = (raw: string): string => escapeBytes(raw, /[^\w$&+,/:;=@.~-]/g);
  const rooted = (escaped: string): string => (escaped.startsWith("/") ? escaped : `/${escaped}`);
  if (/[^ -~\x80-\xff]/.test(bytes) || /%(?![\da-f]{2})/i.test(path)) return rooted(escapeAll(bytes));
  const isEscaped = !/[^\w$&+,/:;=@.~!'()*[\]%-]/.test(path);
  const decoded = path.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return rooted(isEscaped ? path : escapeAll(decoded)) + escapeBytes(query, /[^!-~]/g);
}

const canonical = (name: string): string => name.toLowerCase().replace(/(?:^|-)[a-z]/g, (start) => start.toUpperCase());

/** An empty `User-Agent` or `Accept` in the action leaves that header out. */
export function requestFor(action: HttpGetAction, address: Address, userAgent: string): GetRequest {
  const given = (action.httpHeaders ?? []).map(({ name, value }): Header => [canonical(name), value || ""]);
  const first = (wanted: string): string | undefined => given.find(([name]) => name === wanted)?.[1];
  const accept = first("Accept");
  const others = given.filter(([name]) => !OWN_HEADERS.has(name) && (name !== "Accept" || accept !== ""));
  if (accept === undefined) others.push(["Accept", "*/*"]);
  others.sort(([a], [b]) => Number(a > b) - Number(a < b));
  const leading: Header[] = [
    ["Host", first("Host") ?? ""],
    ["User-Agent", first("User-Agent") ?? userAgent],
  ];
  return {
    ...address,
    scheme: action.scheme?.toLowerCase() || "http",
    target: requestTarget(action.path ?? ""),
    headers: [...leading.filter(([, value]) => value !== ""), ...others],
  };
}

export function urlOf(request: GetRequest): string {
  return `${request.scheme}://${formatAddress(request)}${request.target}`;
}

export function withoutHeaders(request: GetRequest, ...names: readonly string[]): GetRequest {
  return { ...request, headers: request.headers.filter(([name]) => !names.includes(name)) };
}

/** Throws for a header that would break out of its line. The error never shows the value, which may be a secret. */
export function encodeRequest(request: GetRequest): Uint8Array {
  const { target, headers } = request;
  const host: Header[] = headers[0]?.[0] === "Host" ? [] : [["Host", formatAddress(request)]];
  const isClosing = headers.some(([name, value]) => name === "Connection" && /\b(close|upgrade)\b/i.test(value));
  let head = `GET ${target} HTTP/1.1\r\n`;
  for (const [name, value] of [...host, ...headers]) {
    if (!TOKEN.test(name)) throw new KubeletError("BAD_HEADER", `net/http: invalid header field name ${goQuote(name)}`);
    if (NOT_IN_VALUE.test(value)) {
      throw new KubeletError("BAD_HEADER", `net/http: invalid header field value for ${goQuote(name)}`);
    }
    head += `${name}: ${value.trim()}\r\n`;
  }
  return Buffer.from(`${head}${isClosing ? "" : "Connection: close\r\n"}\r\n`);
}

/** The request that a redirect asks for. Throws if the location is not a URL. */
export function redirected(request: GetRequest, location: string): GetRequest {
  const from = urlOf(request);
  if (!URL.canParse(location, from)) {
    throw new KubeletError("BAD_LOCATION", `failed to parse Location header ${goQuote(location)}`);
  }
  const { protocol, hostname, port, pathname, search } = new URL(location, from);
  const scheme = protocol.slice(0, -1);
  const isAbsolute = /^[a-z][a-z\d+.-]*:/i.test(location);
  const { headers } = isAbsolute ? withoutHeaders(request, "Host") : request;
  return {
    scheme,
    // The URL parser respells a host, so the same one is recognised by its own spelling.
    host: hostname === new URL(from).hostname ? request.host : hostname,
    port: Number(port || (scheme === "https" ? 443 : 80)),
    target: pathname + search,
    headers,
  };
}
