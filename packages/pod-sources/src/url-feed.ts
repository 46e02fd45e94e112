import { createBackOff, messageOf, sleep, withTimeout, type Clock } from "@kubelet-ts/base";
import { decodeText, readAll, type Network } from "@kubelet-ts/host";
import { DOCUMENT_LIMITS } from "@kubelet-ts/kube-model/documents";
import type { Feed, Reading } from "./feed.ts";

export interface UrlFeedOptions {
  url: string;
  headers: Readonly<Record<string, readonly string[]>>;
  periodMs: number;
  network: Pick<Network, "request">;
  clock: Clock;
}

const TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 1000;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** The URL without its credentials and query, either of which may be secret. */
export function publicUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

export function createUrlFeed({ url, headers, periodMs, network, clock }: UrlFeedOptions): Feed {
  const ownHeaders = Object.fromEntries(Object.entries(headers).map(([name, values]) => [name, values.join(", ")]));
  const origin = publicUrl(url);

  async function download(signal: AbortSignal): Promise<string> {
    let target = new URL(url);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      // The headers may hold a token that is meant for this one server.
      const sent = target.origin === new URL(url).origin ? ownHeaders : {};
      const response = await network.request({ url: target.href, headers: sent }, signal);
      const body = await readAll(response.body, DOCUMENT_LIMITS.bytes);
      if (response.status === 200) return decodeText(body);
      const { location } = response.headers;
      if (!REDIRECTS.includes(response.status) || !location) throw new Error(`the server answered ${response.status}`);
      target = new URL(location, target);
    }
    throw new Error(`more than ${MAX_REDIRECTS} redirects`);
  }

  async function look(signal: AbortSignal): Promise<Reading> {
    try {
      const text = await withTimeout(clock, TIMEOUT_MS, signal, download);
      return { kind: "read", contents: new Map([[origin, { kind: "text", text }]]) };
    } catch (error) {
      signal.throwIfAborted();
      return { kind: "unknown", message: `Cannot fetch the manifests at ${origin}: ${messageOf(error)}` };
    }
  }

  return async function* (_, signal) {
    const backOff = createBackOff({ initialMs: FIRST_RETRY_MS, maxMs: periodMs });
    while (!signal.aborted) {
      const reading = await look(signal);
      yield reading;
      if (reading.kind === "read") backOff.reset();
      await sleep(clock, reading.kind === "read" ? periodMs : backOff.nextMs(), signal);
    }
  };
}
