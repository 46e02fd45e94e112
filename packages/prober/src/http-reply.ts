import { KubeletError } from "@kubelet-ts/base";
import { goQuote } from "@kubelet-ts/kube-model";
import { NOT_IN_VALUE, TOKEN } from "./http-request.ts";
import { MAX_OUTPUT_BYTES } from "./outcome.ts";
import { createReplyReader, type ReplyReader } from "./reply-reader.ts";

// Health endpoints are often a few lines of shell. Go's client takes replies that Node's parser refuses (bare line
// feeds, folded headers, no reason phrase), and a container must be as healthy here as it is under the Go kubelet.

export interface Reply {
  readonly status: number;
  readonly location: string | undefined;
  /** The start of the body. Throws if the body breaks off before that. */
  readBody(): Promise<string>;
}

type Headers = ReadonlyMap<string, readonly string[]>;

const MAX_REPLY_BYTES = 2 ** 20;
const MAX_QUOTED_BYTES = 200;

const asUtf8 = (bytes: string): string => Buffer.from(bytes, "latin1").toString();
const withoutEnding = (line: string): string => line.replace(/\r?\n$/, "");
const isBlank = (character: string | undefined): boolean => character === " " || character === "\t";
const brokenOff = (): Error => new KubeletError("MALFORMED", "unexpected EOF");

function malformed(what: string, culprit: string): Error {
  return new KubeletError("MALFORMED", `${what} ${goQuote(asUtf8(culprit.slice(0, MAX_QUOTED_BYTES)))}`);
}

/** Takes off spaces and tabs only, and in linear time. */
function trimBlanks(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && isBlank(text[start])) start++;
  while (start < end && isBlank(text[end - 1])) end--;
  return text.slice(start, end);
}

function parseStatusLine(line: string): { version: string; status: number } {
  const [, version, code = ""] = /^([^ ]*) +([^ ]*)/.exec(line) ?? [];
  if (version === undefined) throw malformed("malformed HTTP response", line);
  if (!/^[\d+]\d\d$/.test(code)) throw malformed("malformed HTTP status code", code);
  if (!/^HTTP\/\d\.\d$/.test(version)) throw malformed("malformed HTTP version", version);
  return { version, status: Number(code) };
}

async function readHeaders(reader: ReplyReader): Promise<Headers> {
  const headers = new Map<string, string[]>();
  let values: string[] | undefined;
  for (;;) {
    const raw = await reader.line();
    if (raw === "") throw brokenOff();
    const line = withoutEnding(raw);
    if (line === "") return headers;
    if (NOT_IN_VALUE.test(line)) throw malformed("malformed MIME header line:", line);
    if (isBlank(line[0])) {
      if (!values) throw malformed("malformed MIME header initial line:", line);
      values.push(`${values.pop()} ${trimBlanks(line)}`);
      continue;
    }
    const colon = line.indexOf(":");
    if (colon < 0) throw malformed("malformed MIME header: missing colon:", line);
    const name = line.slice(0, colon).toLowerCase();
    if (!TOKEN.test(name.replaceAll(" ", ""))) throw malformed("malformed MIME header line:", line);
    values = headers.get(name) ?? [];
    values.push(trimBlanks(line.slice(colon + 1)));
    headers.set(name, values);
  }
}

/** How the body ends: after so many bytes, with its last chunk, or with the connection. */
function framingOf(version: string, status: number, headers: Headers): number | "chunked" | "close" {
  const encodings = version >= "HTTP/1.1" ? headers.get("transfer-encoding") : undefined;
  if (encodings && encodings.join().toLowerCase() !== "chunked") {
    throw malformed("unsupported transfer encoding:", encodings.join());
  }
  const lengths = [...new Set(headers.get("content-length"))];
  if (lengths.length > 0 && !/^0*\d{1,18}$/.test(lengths.join())) throw malformed("bad Content-Length", lengths.join());
  if (status < 200 || status === 204 || status === 304) return 0;
  if (encodings) return "chunked";
  return lengths.length > 0 ? Number(lengths[0]) : "close";
}

async function readExactly(reader: ReplyReader, count: number): Promise<string> {
  const bytes = await reader.take(count);
  if (bytes.length < count) throw brokenOff();
  return bytes;
}

async function readChunked(reader: ReplyReader): Promise<string> {
  let body = "";
  for (;;) {
    const line = await reader.line();
    if (!line.endsWith("\n")) throw brokenOff();
    const digits = /^([\da-f]{1,16})(?:;[^\r]*|[ \t]*)\r\n$/i.exec(line)?.[1];
    if (digits === undefined) throw malformed("invalid chunk length", line);
    const size = Number.parseInt(digits, 16);
    if (size === 0) return readHeaders(reader).then(() => body);
    body += await readExactly(reader, Math.min(size, MAX_OUTPUT_BYTES - body.length));
    if (body.length === MAX_OUTPUT_BYTES) return body;
    if ((await readExactly(reader, 2)) !== "\r\n") throw new KubeletError("MALFORMED", "malformed chunked encoding");
  }
}

function readBody(reader: ReplyReader, framing: ReturnType<typeof framingOf>): Promise<string> {
  if (framing === "chunked") return readChunked(reader);
  if (framing === "close") return reader.take(MAX_OUTPUT_BYTES);
  return readExactly(reader, Math.min(framing, MAX_OUTPUT_BYTES));
}

/** Reads up to the end of the final head, past any interim ones. A reply that is not HTTP throws `MALFORMED`. */
export async function readReply(incoming: AsyncIterable<Uint8Array>): Promise<Reply> {
  const reader = createReplyReader(incoming, MAX_REPLY_BYTES);
  for (;;) {
    const line = await reader.line();
    if (line === "") throw new KubeletError("EOF", "EOF");
    const { version, status } = parseStatusLine(withoutEnding(line));
    const headers = await readHeaders(reader);
    const framing = framingOf(version, status, headers);
    if (status >= 100 && status < 200 && status !== 101) continue;
    const location = headers.get("location")?.[0];
    return {
      status,
      location: location ? asUtf8(location) : undefined,
      readBody: () => readBody(reader, framing).then(asUtf8),
    };
  }
}
