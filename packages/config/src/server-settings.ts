import { cipherSuite, ip, port, tracing } from "./kubelet-types.ts";
import { honoured, ignored, MINUTE, SECOND } from "./setting.ts";
import { bool, duration, int, listOf, oneOf, optional, orZero, path, text, unread } from "./value-type.ts";

const noLocks = ignored("JavaScript has no locks to contend for");
const noJournal = ignored("the journal is not served");
const noneHidden = ignored("no metric is hidden");
const unbuffered = ignored("every log line goes to standard error at once");
const oneVerbosity = ignored("--v applies to all components");

const tlsVersion = oneOf("", "VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13");

/** The kubelet's own servers, and its log. */
// prettier-ignore
export const SERVER_SETTINGS = {
  enableServer: honoured(bool, true, "Serve the kubelet API.", "enable-server"),
  address: honoured(ip, "0.0.0.0", "Address of the kubelet API.", "address"),
  port: honoured(int(1, 65_535), 10_250, "Port of the kubelet API.", "port"),
  readOnlyPort: honoured(port, 0, "Port that serves reads to anyone, without TLS; 0 is off.", "read-only-port"),
  healthzBindAddress: honoured(ip, "127.0.0.1", "Address of /healthz.", "healthz-bind-address"),
  healthzPort: honoured(orZero(port), 10_248, "Port of /healthz; 0 is off.", "healthz-port"),
  tlsCertFile: honoured(path, "", "Serving certificate; without one, a self-signed one is made.", "tls-cert-file"),
  tlsPrivateKeyFile: honoured(path, "", "Key of the serving certificate.", "tls-private-key-file"),
  tlsCipherSuites: honoured(listOf(cipherSuite), [], "Cipher suites to offer, by IANA name.", "tls-cipher-suites"),
  tlsMinVersion: honoured(tlsVersion, "", "Oldest TLS version to accept.", "tls-min-version"),
  rotateCertificates: honoured(bool, false, "Renew the client certificate.", "rotate-certificates"),
  serverTLSBootstrap: honoured(bool, false, "Get the serving certificate from the cluster.", "rotate-server-certificates"),
  authentication: {
    x509: {
      clientCAFile: honoured(path, "", "Authorities whose client certificates are accepted.", "client-ca-file"),
    },
    webhook: {
      enabled: honoured(bool, true, "Check bearer tokens with the API server.", "authentication-token-webhook"),
      cacheTTL: honoured(duration, 2 * MINUTE, "How long a token's check is kept.", "authentication-token-webhook-cache-ttl"),
    },
    anonymous: {
      enabled: honoured(orZero(bool), false, "Treat callers without credentials as system:anonymous.", "anonymous-auth"),
    },
  },
  authorization: {
    mode: honoured(oneOf("Webhook", "AlwaysAllow"), "Webhook", "Who decides what a caller may do.", "authorization-mode"),
    webhook: {
      cacheAuthorizedTTL: honoured(duration, 5 * MINUTE, "How long a yes is kept.", "authorization-webhook-cache-authorized-ttl"),
      cacheUnauthorizedTTL: honoured(duration, 30 * SECOND, "How long a no is kept.", "authorization-webhook-cache-unauthorized-ttl"),
    },
  },
  enableDebuggingHandlers: honoured(bool, true, "Serve logs, exec, attach and port forwarding.", "enable-debugging-handlers"),
  enableSystemLogHandler: honoured(bool, true, "Serve /var/log at /logs."),
  enableSystemLogQuery: noJournal(orZero(bool), false, "Serve the journal at /logs."),
  enableProfilingHandler: honoured(bool, true, "Serve /debug/pprof."),
  enableContentionProfiling: noLocks(bool, false, "Profile lock contention.", "contention-profiling"),
  enableDebugFlagsHandler: honoured(bool, true, "Serve /debug/flags/v."),
  streamingConnectionIdleTimeout: honoured(duration, 240 * MINUTE, "Idle time that ends a stream.", "streaming-connection-idle-timeout"),
  showHiddenMetricsForVersion: noneHidden(text, "", "Release whose hidden metrics are shown."),
  tracing: honoured(optional(tracing), undefined, "Where traces go, and how many."),
  logging: {
    format: honoured(oneOf("text", "json"), "text", "Format of the log.", "logging-format"),
    verbosity: honoured(orZero(int()), 0, "Detail of the log: 2 for changes of state, 4 for every step.", "v"),
    vmodule: oneVerbosity(unread, undefined, "Verbosity by Go source file.", "vmodule"),
    flushFrequency: unbuffered(unread, "5s", "Longest time that a line is buffered.", "log-flush-frequency"),
    options: {
      text: {
        splitStream: unbuffered(bool, false, "Send text info lines to standard output.", "log-text-split-stream"),
        infoBufferSize: unbuffered(unread, "0", "Buffer for text info lines.", "log-text-info-buffer-size"),
      },
      json: {
        splitStream: unbuffered(bool, false, "Send JSON info lines to standard output.", "log-json-split-stream"),
        infoBufferSize: unbuffered(unread, "0", "Buffer for JSON info lines.", "log-json-info-buffer-size"),
      },
    },
  },
};
