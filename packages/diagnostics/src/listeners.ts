import { posix } from "node:path";
import { KubeletError, lazy, silentLogger, type Logger, type Service } from "@kubelet-ts/base";
import { systemHost, systemNetwork, type Host, type HttpHandler, type Network } from "@kubelet-ts/host";

/** Not under the root folder, so that `kubelet explain` finds it without the agent's flags. */
export const EXPLAIN_SOCKET = "/run/kubelet-ts/explain.sock";

export interface ListenerOptions {
  /** Called at the first request, and at the next if it fails. */
  load: () => Promise<HttpHandler>;
  network?: Pick<Network, "dial" | "serve">;
  host?: Pick<Host, "files">;
  logger?: Logger;
}

const LIMITS = { maxHeaderBytes: 64 * 1024, maxConnections: 64 };

function onFirstUse(load: ListenerOptions["load"]): HttpHandler {
  const handler = lazy(load);
  return async (request) => (await handler())(request);
}

/** Pods run without it, so a failure to listen is only logged. */
export function createExplainSocket(options: ListenerOptions & { path?: string }): Service {
  const { load, path = EXPLAIN_SOCKET, network = systemNetwork, host = systemHost, logger = silentLogger } = options;
  return {
    async run(signal) {
      try {
        // Nothing authenticates a caller, so the folder's mode is the guard.
        await host.files.makeDir(posix.dirname(path), { mode: 0o700 });
        await host.files.chmod(posix.dirname(path), 0o700);
        const rival = await network.dial({ path }, signal).catch(() => undefined);
        rival?.close();
        if (rival) throw new KubeletError("EADDRINUSE", "another kubelet answers there");
        await host.files.remove(path);
        const server = await network.serve({ path, limits: LIMITS }, onFirstUse(load), signal);
        await server.closed;
      } catch (error) {
        if (!signal.aborted) logger.error("Cannot serve `kubelet explain`", error, { path });
      }
    },
  };
}

/** On loopback. Pods run without it, so a failure to listen is only logged. */
export function createDashboardPort(options: ListenerOptions & { port: number }): Service {
  const { load, port, network = systemNetwork, logger = silentLogger } = options;
  return {
    async run(signal) {
      try {
        const server = await network.serve({ host: "127.0.0.1", port, limits: LIMITS }, onFirstUse(load), signal);
        logger.info("Serving the dashboard", { url: `http://127.0.0.1:${server.port}/` });
        await server.closed;
      } catch (error) {
        if (!signal.aborted)
          logger.error("Cannot serve the dashboard; choose another --cadvisor-port", error, { port });
      }
    },
  };
}
