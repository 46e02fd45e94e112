import { messageOf, onAbort, silentLogger, type Logger } from "@kubelet-ts/base";
import type { HttpHandler, HttpRequest } from "@kubelet-ts/host";
import { createGuard, type AccessOptions } from "./access.ts";
import { readBody, refuseLongBody } from "./body.ts";
import { Refusal, text } from "./responses.ts";
import { createRouter, type Route } from "./router.ts";
import { allRoutes, type RouteOptions } from "./routes.ts";

/** A request that has come in, for metrics. */
export interface ServedRequest {
  readonly method: string;
  /** The route's own path, such as `/exec`, or undefined if none fitted. */
  readonly route: string | undefined;
  /** It came to the read-only port. */
  readonly readOnly: boolean;
}

export interface DispatchOptions {
  /** Logs, execs and other long answers at once, 1,000 by default. One more gets 429. */
  maxOpenStreams?: number;
  /** What it returns is called once the answer has ended or the client has gone. */
  onRequest?: (request: ServedRequest) => () => void;
  logger?: Logger;
}

export interface HandlerOptions extends RouteOptions, AccessOptions, DispatchOptions {}

/** Finds the route, has the guard pass it, and turns what is thrown into an answer. */
export function dispatch(
  routes: readonly Route[],
  guard: ((request: HttpRequest, route: Route) => Promise<void>) | "open to all",
  { maxOpenStreams = 1000, onRequest, logger = silentLogger }: DispatchOptions,
): HttpHandler {
  const findRoute = createRouter(routes);
  let openStreams = 0;

  function countStream(signal: AbortSignal): void {
    if (openStreams >= maxOpenStreams) {
      throw new Refusal(429, `the limit of ${maxOpenStreams} open streams is reached`, { "retry-after": "1" });
    }
    openStreams += 1;
    onAbort(signal, () => void (openStreams -= 1));
  }

  return async (request) => {
    const { method, signal } = request;
    let path: string | undefined;
    const find = (): ReturnType<typeof findRoute> => {
      try {
        const found = findRoute(request);
        path = found.route.path;
        return found;
      } finally {
        if (onRequest) onAbort(signal, onRequest({ method, route: path, readOnly: guard === "open to all" }));
      }
    };
    const answer: HttpHandler = async () => {
      const { route, call } = find();
      refuseLongBody(request, route.maxBodyBytes);
      if (guard !== "open to all") await guard(request, route);
      const body = await readBody(request, route.maxBodyBytes);
      if (route.streams) countStream(signal);
      return route.handle({ ...call, body });
    };
    const response = await answer(request).catch((error: unknown) => {
      if (error instanceof Refusal) return text(error.status, error.message, error.headers);
      if (!signal.aborted) logger.error("Failed to answer a request", error, { method, route: path });
      return text(500, messageOf(error));
    });
    const status = "splice" in response ? 101 : response.status;
    // Never the query: a command's arguments can hold secrets.
    logger.debug(3, "HTTP", { method, route: path, status, client: request.remoteAddress });
    return response;
  };
}

/** The whole API with its access checks, for a caller that does its own listening. */
export function createHandler(options: HandlerOptions): HttpHandler {
  return dispatch(allRoutes(options), createGuard(options, options.logger ?? silentLogger), options);
}
