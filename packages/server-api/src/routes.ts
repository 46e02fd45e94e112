import { systemClock, type Clock } from "@kubelet-ts/base";
import { systemHost, systemNetwork, type Host, type HttpResponse, type Network } from "@kubelet-ts/host";
import { checkpointRoute, runRoute, type CommandRuntime } from "./commands.ts";
import { containerLogsRoute, type ReadLogs } from "./container-logs.ts";
import { healthRoute, responsive, type HealthCheck, type HealthObserver } from "./health.ts";
import { nodeLogsRoute } from "./node-logs.ts";
import { podsRoute, runningPodsRoute, type ServedPods } from "./pods.ts";
import { text } from "./responses.ts";
import type { Call, Route } from "./router.ts";
import { configzRoute, verbosityRoute } from "./settings.ts";
import { staticPodsRoute, type StaticPodManifests } from "./static-pods.ts";
import { streamRoutes, type StreamingRuntime } from "./streams.ts";

/** A route of the caller's own, for GET. It must not run or change anything. */
export interface ExtraRoute {
  /** With a final slash, it takes every path below it too. */
  readonly path: string;
  /** Of `nodes`. A `proxy` route counts as a debugging handler; the others are on the read-only port too. */
  readonly subresource: "stats" | "metrics" | "proxy";
  handle(call: Call): HttpResponse | Promise<HttpResponse>;
}

/** Every switch is on by default. */
export interface RouteOptions {
  pods: ServedPods;
  /** Without it there are no routes for exec, attach, port-forward, `/run` and checkpoints. */
  runtime?: StreamingRuntime & CommandRuntime;
  readLogs: ReadLogs;
  /** What `/configz` shows. Without it there is no such route. */
  configuration?: () => unknown;
  /** Called by `/debug/flags/v`. Without it there is no such route. */
  setVerbosity?: (level: number) => void;
  /** What `/staticPods` puts, lists and deletes. Without it there is no such route. */
  manifests?: StaticPodManifests;
  /** By name, beside `ping`, `log` and `syncloop`, which they may replace. */
  healthChecks?: Readonly<Record<string, HealthCheck>>;
  /** Told each time that a request makes a check run. */
  onHealthCheck?: HealthObserver;
  extraRoutes?: readonly ExtraRoute[];
  enableDebuggingHandlers?: boolean;
  enableSystemLogHandler?: boolean;
  /** For the extra routes under `/debug/pprof`. */
  enableProfilingHandler?: boolean;
  enableDebugFlagsHandler?: boolean;
  enableCheckpoints?: boolean;
  /** What `/logs/` serves: `/var/log` by default. */
  nodeLogDir?: string;
  /** `/var/lib/kubelet/checkpoints` by default. */
  checkpointDir?: string;
  /** For exec, attach and port-forward: 4 hours by default, and zero for none. */
  streamIdleTimeoutMs?: number;
  host?: Pick<Host, "files">;
  network?: Pick<Network, "dial">;
  clock?: Clock;
}

function mounted({ path, subresource, handle }: ExtraRoute): Route {
  return { path, rest: path.endsWith("/") ? "any" : [0], methods: ["GET"], subresources: [subresource], handle };
}

/** Keeps the route's permission, so that only someone who could have used it learns that it is off. */
function switched(enabled: boolean, message: string, route: Route): Route {
  return enabled ? route : { ...route, methods: undefined, handle: () => text(405, `${message}\n`) };
}

function debuggingRoutes({
  pods,
  runtime,
  readLogs,
  configuration,
  setVerbosity,
  extraRoutes = [],
  enableSystemLogHandler = true,
  enableProfilingHandler = true,
  enableDebugFlagsHandler = true,
  nodeLogDir = "/var/log",
  streamIdleTimeoutMs = 4 * 3_600_000,
  host = systemHost,
  network = systemNetwork,
  clock = systemClock,
}: RouteOptions): Route[] {
  const flags = setVerbosity ? [verbosityRoute(setVerbosity)] : [];
  const extras = extraRoutes.filter(({ subresource }) => subresource === "proxy").map(mounted);
  return [
    containerLogsRoute(pods, readLogs, clock),
    ...(runtime ? streamRoutes(pods, runtime, { network, clock, idleTimeoutMs: streamIdleTimeoutMs }) : []),
    ...(runtime ? [runRoute(pods, runtime)] : []),
    runningPodsRoute(pods),
    ...(configuration ? [configzRoute(configuration)] : []),
    switched(enableSystemLogHandler, "logs endpoint is disabled.", nodeLogsRoute(host.files, nodeLogDir)),
    ...flags.map((route) => switched(enableDebugFlagsHandler, "flags endpoint is disabled.", route)),
    ...extras.map((route) =>
      switched(
        enableProfilingHandler || !route.path.startsWith("/debug/pprof"),
        "profiling endpoint is disabled.",
        route,
      ),
    ),
  ];
}

/** What anyone may see on the read-only port. */
export function readOnlyRoutes({ pods, healthChecks, onHealthCheck, extraRoutes = [] }: RouteOptions): Route[] {
  return [
    // Logging is synchronous and pods are synced on the event loop, so an answer shows that neither is blocked.
    healthRoute({ ping: responsive, log: responsive, syncloop: responsive, ...healthChecks }, onHealthCheck),
    podsRoute(pods),
    ...extraRoutes.filter(({ subresource }) => subresource !== "proxy").map(mounted),
  ];
}

export function allRoutes(options: RouteOptions): Route[] {
  const { pods, runtime, manifests, host = systemHost, clock = systemClock } = options;
  const { enableDebuggingHandlers = true, enableCheckpoints = true } = options;
  const { checkpointDir = "/var/lib/kubelet/checkpoints" } = options;
  return [
    ...readOnlyRoutes(options),
    ...(runtime && enableCheckpoints
      ? [checkpointRoute(pods, runtime, { files: host.files, clock, checkpointDir })]
      : []),
    ...(manifests ? [staticPodsRoute(manifests)] : []),
    ...debuggingRoutes(options).map((route) =>
      switched(enableDebuggingHandlers, "Debug endpoints are disabled.", route),
    ),
  ];
}
