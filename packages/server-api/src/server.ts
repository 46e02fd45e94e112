import {
  codeOf,
  KubeletError,
  messageOf,
  runTogether,
  silentLogger,
  systemClock,
  type Service,
} from "@kubelet-ts/base";
import {
  systemHost,
  systemNetwork,
  type HttpHandler,
  type HttpServer,
  type Network,
  type ServeOptions,
} from "@kubelet-ts/host";
import { createHandler, dispatch, type HandlerOptions } from "./handler.ts";
import { healthRoute, responsive } from "./health.ts";
import { readOnlyRoutes } from "./routes.ts";
import { loadServingTls, type TlsOptions } from "./serving-tls.ts";

/** The settings have the names and defaults that they have in a `KubeletConfiguration`. */
export interface ServerOptions extends HandlerOptions, TlsOptions {
  enableServer?: boolean;
  address?: string;
  port?: number;
  /** Zero for none, which is the default. */
  readOnlyPort?: number;
  healthzBindAddress?: string;
  /** Zero for none. */
  healthzPort?: number;
  /** What a self-signed certificate is made out to: the node's name by default. */
  hostname?: string;
  network?: Network;
}

const LIMITS = { maxHeaderBytes: 1024 * 1024, headersTimeoutMs: 32_000, idleTimeoutMs: 90_000, maxConnections: 4096 };

/** To a kubelet 0.0.0.0 means every address, IPv6 ones too where the machine has IPv6. */
async function serveDualStack(
  network: Network,
  at: ServeOptions,
  handler: HttpHandler,
  signal: AbortSignal,
): Promise<HttpServer> {
  if (at.host !== "0.0.0.0") return network.serve(at, handler, signal);
  try {
    return await network.serve({ ...at, host: "::" }, handler, signal);
  } catch (error) {
    if (codeOf(error) !== "EAFNOSUPPORT" && codeOf(error) !== "EADDRNOTAVAIL") throw error;
    return network.serve(at, handler, signal);
  }
}

/** `run` rejects, with the code `CANNOT_LISTEN` or `BAD_TLS`, if a port cannot be served. */
export function createServer(options: ServerOptions): Service {
  const { enableServer = true, address = "0.0.0.0", port = 10_250, readOnlyPort = 0 } = options;
  const { healthzBindAddress = "127.0.0.1", healthzPort = 10_248, hostname = options.nodeName } = options;
  const { host = systemHost, network = systemNetwork, clock = systemClock, logger = silentLogger } = options;

  async function listen(
    settings: string,
    at: ServeOptions,
    handler: HttpHandler,
    signal: AbortSignal,
  ): Promise<HttpServer> {
    try {
      const server = await serveDualStack(network, { ...at, limits: LIMITS }, handler, signal);
      logger.info("Listening", { address: at.host, port: server.port });
      return server;
    } catch (cause) {
      const why = codeOf(cause) === "EADDRINUSE" ? "it is in use, perhaps by another kubelet" : messageOf(cause);
      const message = `cannot listen on port ${at.port} of ${at.host} (set by ${settings}): ${why}`;
      throw new KubeletError("CANNOT_LISTEN", message, { cause });
    }
  }

  const plain = (settings: string, at: ServeOptions, handler: HttpHandler): Service => ({
    run: async (signal) => (await listen(settings, at, handler, signal)).closed,
  });

  const secure: Service = {
    async run(signal) {
      const tls = await loadServingTls(options, hostname, { files: host.files, network, clock, logger }, signal);
      const at = { host: address, port, tls: tls.initial };
      const server = await listen("port, address and the TLS settings", at, createHandler(options), signal);
      await tls.keepFresh((fresh) => server.setTls(fresh), signal).finally(() => server.closed);
    },
  };

  const services: Service[] = [];
  if (healthzPort > 0) {
    const handler = dispatch([healthRoute({ ping: responsive }, options.onHealthCheck)], "open to all", { logger });
    services.push(
      plain("healthzPort and healthzBindAddress", { host: healthzBindAddress, port: healthzPort }, handler),
    );
  }
  if (enableServer) services.push(secure);
  if (readOnlyPort > 0) {
    const handler = dispatch(readOnlyRoutes(options), "open to all", options);
    services.push(plain("readOnlyPort and address", { host: address, port: readOnlyPort }, handler));
  }
  return runTogether(...services);
}
