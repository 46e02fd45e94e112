import { isIP } from "node:net";
import { abortable, KubeletError, onAbort, sleep, untilAborted, type Cancel, type Clock } from "@kubelet-ts/base";
import type { CertificateSubject, ClientTls, DialAddress, GrpcHealth, Network, ServerTls } from "../network.ts";
import { createConnectionPair, type FakeConnection } from "./fake-connection.ts";
import { answerHttp, formatHead, readMessage } from "./fake-http.ts";

export interface FakeNetworkOptions {
  clock: Clock;
  /** How long it takes to connect. With none, the default, no timer is used. */
  latencyMs?: number;
}

/** A network in memory. It has one machine, which has every address. Its certificates are readable stand-ins. */
export interface FakeNetwork extends Network {
  /** Accepts raw connections, with or without TLS. A function that throws resets its connection. */
  listen(address: DialAddress, accept: (connection: FakeConnection) => void | Promise<void>): Cancel;
  /** Answers health checks with a status such as `SERVING`, or with undefined for a service that it does not know. */
  serveGrpcHealth(address: DialAddress, check: (service: string) => Promise<string | undefined>): Cancel;
  /** Addresses by host name. */
  readonly names: Map<string, string[]>;
  /** Hosts that drop every packet, so that a dial waits for its signal. */
  readonly silentHosts: Set<string>;
  /** Every address that was dialled, as `host:port` or a path. */
  readonly dialled: readonly string[];
  /** Connections that were dialled and not closed since. */
  openConnections(): number;
}

interface Listener {
  accept(connection: FakeConnection, tls: ClientTls | undefined): void;
  checkHealth?(service: string): Promise<string | undefined>;
}

const FIRST_FREE_PORT = 40_000;
const CERTIFICATE_PREFIX = "fake certificate ";

const keyOf = (address: DialAddress): string => ("path" in address ? address.path : `${address.host}:${address.port}`);

function subjectOf(cert: string | undefined): CertificateSubject | undefined {
  if (!cert?.startsWith(CERTIFICATE_PREFIX)) return undefined;
  return JSON.parse(cert.slice(CERTIFICATE_PREFIX.length)) as CertificateSubject;
}

function checkHandshake(server: ServerTls | undefined, client: ClientTls | undefined): void {
  if (client && !server) throw new KubeletError("ERR_SSL_WRONG_VERSION_NUMBER", "the server does not speak TLS");
  if (client && server && !client.insecure && !client.ca?.includes(server.cert)) {
    throw new KubeletError("DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate");
  }
}

export function createFakeNetwork({ clock, latencyMs = 0 }: FakeNetworkOptions): FakeNetwork {
  const listeners = new Map<string, Listener>();
  const open = new Set<FakeConnection>();
  const dialled: string[] = [];
  let certificates = 0;
  let nextPort = FIRST_FREE_PORT;

  function bind(address: DialAddress, listener: Listener): Cancel {
    const key = keyOf(address);
    if (listeners.has(key)) throw new KubeletError("EADDRINUSE", `listen EADDRINUSE: address already in use ${key}`);
    listeners.set(key, listener);
    return () => {
      if (listeners.get(key) === listener) listeners.delete(key);
    };
  }

  async function reach(address: DialAddress, signal: AbortSignal): Promise<Listener> {
    signal.throwIfAborted();
    dialled.push(keyOf(address));
    if (latencyMs > 0) await sleep(clock, latencyMs, signal);
    let keys = [keyOf(address)];
    if ("host" in address) {
      if (network.silentHosts.has(address.host)) await untilAborted(signal);
      const hosts = listeners.has(keyOf(address)) ? [address.host] : await network.resolve(address.host);
      keys = [...hosts, "0.0.0.0", "::"].map((host) => `${host}:${address.port}`);
    }
    signal.throwIfAborted();
    const listener = keys.map((key) => listeners.get(key)).find(Boolean);
    if (listener) return listener;
    const code = "path" in address ? "ENOENT" : "ECONNREFUSED";
    throw new KubeletError(code, `connect ${code} ${keyOf(address)}`);
  }

  const network: FakeNetwork = {
    names: new Map([["localhost", ["127.0.0.1"]]]),
    silentHosts: new Set(),
    dialled,
    openConnections: () => open.size,

    listen: (address, accept) =>
      bind(address, { accept: (connection) => void Promise.resolve(connection).then(accept).catch(connection.reset) }),

    serveGrpcHealth: (address, checkHealth) => bind(address, { accept: (connection) => connection.end(), checkHealth }),

    async dial(address, signal) {
      const listener = await reach(address, signal);
      signal.throwIfAborted();
      const [near, far] = createConnectionPair(() => open.delete(near) && detach());
      listener.accept(far, "tls" in address ? address.tls : undefined);
      open.add(near);
      const detach = onAbort(signal, () => near.fail(signal.reason));
      return near;
    },

    async request({ url, socketPath, method = "GET", headers, body = "", tls = {} }, signal) {
      const { protocol, host, hostname, port, pathname, search } = new URL(url);
      const isSecure = protocol === "https:";
      const address = { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || (isSecure ? 443 : 80)) };
      const connection = await network.dial(
        socketPath ? { path: socketPath } : { ...address, tls: isSecure ? tls : undefined },
        signal,
      );
      const length = body.length > 0 ? String(Buffer.byteLength(body)) : undefined;
      const head = formatHead(`${method} ${pathname}${search} HTTP/1.1`, {
        host,
        ...headers,
        "content-length": length,
      });
      await connection.write(Buffer.concat([head, Buffer.from(body)]));
      const response = await readMessage(connection);
      async function* responseBody(): AsyncGenerator<Uint8Array> {
        try {
          yield* response.rest;
        } finally {
          connection.close();
        }
      }
      return { status: Number(response.firstLine[1]), headers: response.headers, body: responseBody() };
    },

    async serve(options, handler, signal) {
      signal.throwIfAborted();
      const port = "path" in options ? 0 : options.port || nextPort++;
      const exchanges = new Set<Promise<void>>();
      let { tls } = options;
      const accept: Listener["accept"] = (connection, client) => {
        checkHandshake(tls, client);
        if (tls && !client) return connection.close();
        const subject = client?.cert && tls?.clientCa?.includes(client.cert) ? subjectOf(client.cert) : undefined;
        const clientCertificate = subject && {
          commonName: subject.commonName,
          organizations: subject.organizations ?? [],
        };
        const exchange = answerHttp(connection, { clientCertificate }, handler, signal);
        exchanges.add(exchange);
        void exchange.then(() => exchanges.delete(exchange));
      };
      onAbort(signal, bind({ ...options, port }, { accept }));
      const closed = untilAborted(signal).then(async () => {
        await Promise.all(exchanges);
      });
      return { port, closed, setTls: (next) => void (tls = next) };
    },

    async resolve(hostname) {
      const addresses = isIP(hostname) ? [hostname] : network.names.get(hostname);
      if (!addresses) throw new KubeletError("ENOTFOUND", `getaddrinfo ENOTFOUND ${hostname}`);
      return addresses;
    },

    async grpcHealth({ host, port, service }, signal): Promise<GrpcHealth> {
      const listener = await reach({ host, port }, signal).catch(() => signal.throwIfAborted());
      if (!listener?.checkHealth) return { kind: "failed", code: "UNAVAILABLE", detail: "No connection established" };
      const status = await abortable(listener.checkHealth(service), signal);
      return status ? { kind: "answered", status } : { kind: "failed", code: "NOT_FOUND", detail: "unknown service" };
    },

    async selfSignedCertificate(subject) {
      return {
        cert: `${CERTIFICATE_PREFIX}${JSON.stringify({ ...subject, serial: ++certificates })}\n`,
        key: `fake key of ${subject.commonName}\n`,
      };
    },
  };
  return network;
}
