/**
 * The port for the network. Failures carry Node's codes, such as `ECONNREFUSED`, `ENOTFOUND` and `EADDRINUSE`. A signal
 * covers the whole life of what the call made: its abort closes the connection, the body or the server.
 */
export interface Network {
  dial(address: DialAddress, signal: AbortSignal): Promise<Connection>;
  /** One HTTP/1.1 exchange on a new connection, with no proxy and no redirects. Read the body, or abort the signal. */
  request(request: OutgoingRequest, signal: AbortSignal): Promise<IncomingResponse>;
  /** Resolves once it listens. A handler that throws answers 500, and a body that throws cuts the connection. */
  serve(options: ServeOptions | SocketServeOptions, handler: HttpHandler, signal: AbortSignal): Promise<HttpServer>;
  resolve(hostname: string): Promise<string[]>;
  /** Calls `grpc.health.v1.Health/Check` on a new connection, without TLS or a proxy. */
  grpcHealth(request: GrpcHealthRequest, signal: AbortSignal): Promise<GrpcHealth>;
  /** A serving certificate that is valid for a year, and is its own authority. */
  selfSignedCertificate(subject: CertificateSubject): Promise<KeyPair>;
}

/** Certificates and keys are PEM text. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface CertificateSubject {
  commonName: string;
  organizations?: readonly string[];
  dnsNames: readonly string[];
  ips: readonly string[];
}

export interface ClientTls extends Partial<KeyPair> {
  /** Trusted in place of the system's authorities. */
  ca?: string;
  /** Accepts any certificate. */
  insecure?: boolean;
}

export type DialAddress = { host: string; port: number; tls?: ClientTls } | { path: string };

export interface Connection {
  /** It can be read once, and ends when the peer has no more to send. Leaving the loop early closes the connection. */
  readonly incoming: AsyncIterable<Uint8Array>;
  write(bytes: Uint8Array): Promise<void>;
  /** Says that nothing more will be written. Reading goes on. */
  end(): void;
  close(): void;
}

/** Names that were received are in lower case, and the values of a repeated one are joined by commas. */
export type HttpHeaders = Readonly<Record<string, string | undefined>>;

export interface OutgoingRequest {
  url: string;
  /** A Unix socket to connect to, in place of the URL's host. */
  socketPath?: string;
  method?: string;
  headers?: HttpHeaders;
  body?: string | Uint8Array;
  tls?: ClientTls;
}

export interface IncomingResponse {
  readonly status: number;
  readonly headers: HttpHeaders;
  readonly body: AsyncIterable<Uint8Array>;
}

export interface ServerTls extends KeyPair {
  /** With it, clients are asked for a certificate. One without is still served. */
  clientCa?: string;
  /** The default is 1.2. */
  minVersion?: "TLSv1" | "TLSv1.1" | "TLSv1.2" | "TLSv1.3";
  /** By their standard names, such as `TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256`. As in Go, TLS 1.3 is not affected. */
  ciphers?: readonly string[];
}

export interface ServerLimits {
  /** 1 MiB by default. */
  maxHeaderBytes?: number;
  /** The time for a handshake, and for a request's head: 32 s by default. */
  headersTimeoutMs?: number;
  /** How long a connection is kept between requests: 90 s by default. */
  idleTimeoutMs?: number;
  maxConnections?: number;
}

export interface ServeOptions {
  host: string;
  /** Zero picks a free one. */
  port: number;
  tls?: ServerTls;
  limits?: ServerLimits;
}

export interface SocketServeOptions extends Omit<ServeOptions, "host" | "port"> {
  /** A Unix socket. Nothing may be there yet, and it goes with the server. */
  path: string;
}

export interface HttpServer {
  /** Zero on a Unix socket. */
  readonly port: number;
  /** Resolves after the abort, once the port is free and every handler has returned. */
  readonly closed: Promise<void>;
  /** New connections get this certificate and these authorities. */
  setTls(tls: ServerTls): void;
}

export interface ClientCertificate {
  readonly commonName: string;
  readonly organizations: readonly string[];
}

export interface HttpRequest {
  readonly method: string;
  /** The path and the query, as they were sent. */
  readonly url: string;
  readonly headers: HttpHeaders;
  readonly body: AsyncIterable<Uint8Array>;
  readonly remoteAddress: string;
  /** Only one that was verified against `clientCa`. */
  readonly clientCertificate?: ClientCertificate;
  readonly wantsUpgrade: boolean;
  /** Aborts when the client goes, when the server stops, and once the response or the splice has ended. */
  readonly signal: AbortSignal;
}

export type HttpResponse =
  | { status: number; headers?: HttpHeaders; body?: string | Uint8Array | AsyncIterable<Uint8Array> }
  /** For an upgrade: the client is joined to this connection byte for byte, so the peer writes the response's head. */
  | { splice: Connection };

export type HttpHandler = (request: HttpRequest) => Promise<HttpResponse>;

export interface GrpcHealthRequest {
  host: string;
  port: number;
  service: string;
  userAgent: string;
}

export type GrpcHealth =
  /** `SERVING`, `NOT_SERVING`, `UNKNOWN`, `SERVICE_UNKNOWN`, or the number of one that is newer. */
  | { readonly kind: "answered"; readonly status: string }
  /** The code is gRPC's name for it, such as `UNAVAILABLE` or `UNIMPLEMENTED`. */
  | { readonly kind: "failed"; readonly code: string; readonly detail: string };
