import { abortable, createScope, KubeletError, onAbort } from "@kubelet-ts/base";
import { chunksOf, pump } from "../bytes.ts";
import type { Connection, HttpHandler, HttpHeaders, HttpRequest, HttpResponse } from "../network.ts";
import type { FakeConnection } from "./fake-connection.ts";

// The fakes speak just enough HTTP/1.1 for `dial` and `request` to reach the same servers: one exchange for each
// connection, with a response body that ends when the connection does.

export interface Message {
  readonly firstLine: readonly string[];
  readonly headers: HttpHeaders;
  /** Everything after the head. */
  readonly rest: AsyncIterable<Uint8Array>;
}

export function formatHead(firstLine: string, headers: HttpHeaders = {}): Buffer {
  const lines = Object.entries(headers).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`));
  return Buffer.from([firstLine, ...lines, "", ""].join("\r\n"));
}

export async function readMessage({ incoming }: Connection): Promise<Message> {
  const chunks = incoming[Symbol.asyncIterator]();
  let received = Buffer.alloc(0);
  while (!received.includes("\r\n\r\n")) {
    const next = await chunks.next();
    if (next.done) throw new KubeletError("ECONNRESET", "socket hang up");
    received = Buffer.concat([received, next.value]);
  }
  const headLength = received.indexOf("\r\n\r\n");
  const [firstLine = "", ...lines] = received.subarray(0, headLength).toString().split("\r\n");
  const headers = new Map<string, string>();
  for (const line of lines) {
    const name = line.slice(0, line.indexOf(":")).toLowerCase();
    const value = line.slice(name.length + 1).trim();
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  async function* rest(): AsyncGenerator<Uint8Array> {
    if (received.length > headLength + 4) yield received.subarray(headLength + 4);
    yield* incoming;
  }
  return { firstLine: firstLine.split(" "), headers: Object.fromEntries(headers), rest: rest() };
}

/** Gives the body once it is whole, and goes on reading to notice when the client leaves. */
function readBody({ headers, rest }: Message, onEnd: () => void): Promise<Uint8Array[]> {
  return new Promise((resolve) => {
    const chunks: Uint8Array[] = [];
    let missing = Number(headers["content-length"] ?? 0);
    const read = async (): Promise<void> => {
      if (missing === 0) resolve(chunks);
      for await (const chunk of rest) {
        chunks.push(chunk);
        missing -= chunk.length;
        if (missing <= 0) resolve(chunks);
      }
    };
    read().then(onEnd, onEnd);
  });
}

export async function answerHttp(
  client: FakeConnection,
  peer: Pick<HttpRequest, "clientCertificate">,
  handler: HttpHandler,
  serverSignal: AbortSignal,
): Promise<void> {
  const { signal, cancel } = createScope(serverSignal);
  onAbort(signal, client.close);
  try {
    const message = await readMessage(client);
    const { firstLine, headers, rest } = message;
    const [method = "", url = ""] = firstLine;
    const wantsUpgrade = headers.upgrade !== undefined && /upgrade/i.test(headers.connection ?? "");
    const body = chunksOf(wantsUpgrade ? [] : await abortable(readBody(message, cancel), signal));
    const request = { method, url, headers, body, remoteAddress: "127.0.0.1", wantsUpgrade, signal, ...peer };
    const response = await handler(request).catch((): HttpResponse => ({ status: 500 }));
    if ("splice" in response) {
      onAbort(signal, () => response.splice.close());
      await Promise.all([pump(rest, response.splice), pump(response.splice.incoming, client)]);
      return;
    }
    await client.write(formatHead(`HTTP/1.1 ${response.status} `, response.headers));
    const content = method === "HEAD" ? "" : (response.body ?? "");
    const isWhole = typeof content === "string" || content instanceof Uint8Array;
    await pump(isWhole ? chunksOf([Buffer.from(content)]) : content, client);
  } catch {
    client.reset();
  } finally {
    cancel();
  }
}
