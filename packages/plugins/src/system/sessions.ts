import { once } from "node:events";
import http2, { type ClientHttp2Session } from "node:http2";
import { connect } from "node:net";
import type { GrpcTransportOptions } from "@connectrpc/connect-node";

export const BASE_URL = "http://localhost";

export type Sessions = NonNullable<GrpcTransportOptions["sessionManager"]> & { close(): void };

/** A session's failure also fails its streams, which is where it is reported. */
export function openSession(socketPath: string): ClientHttp2Session {
  return http2.connect(BASE_URL, { createConnection: () => connect(socketPath) }).on("error", () => {});
}

/**
 * Keeps one session to a socket, and opens another when that has ended. Connect's own manager stops listening to a
 * broken session before Node has emitted its error, so with it a plugin that talks nonsense ends the process.
 */
export function createSessions(socketPath: string): Sessions {
  const all = new Set<ClientHttp2Session>();
  let latest: { session: ClientHttp2Session; connected: Promise<unknown>; calls: number } | undefined;

  function current(): NonNullable<typeof latest> {
    if (latest && !latest.session.closed && !latest.session.destroyed) return latest;
    const session = openSession(socketPath);
    all.add(session.once("close", () => all.delete(session)));
    latest = { session, connected: Promise.race([once(session, "connect"), once(session, "close")]), calls: 0 };
    return latest;
  }

  return {
    authority: BASE_URL,
    async request(method, path, headers, options) {
      const own = current();
      await own.connected;
      const stream = own.session.request({ ...headers, ":method": method, ":path": path }, options);
      // An idle session does not keep the process alive.
      if (own.calls++ === 0) own.session.ref();
      return stream.once("close", () => --own.calls === 0 && own.session.unref());
    },
    // This is for timing pings. A Go server drops a client that pings, and a local socket reports its own end.
    notifyResponseByteRead() {},
    close: () => all.forEach((session) => session.destroy()),
  };
}
