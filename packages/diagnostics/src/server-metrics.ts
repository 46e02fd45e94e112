import type { Clock } from "@kubelet-ts/base";
import type { ServedRequest } from "@kubelet-ts/server-api";
import type { Observers } from "./observers.ts";
import { USUAL_BOUNDS, type Registry, type Sample } from "./registry.ts";

const METHODS = new Set(["OPTIONS", "GET", "HEAD", "POST", "PUT", "DELETE", "TRACE", "CONNECT"]);
const LONG_RUNNING = new Set(["exec", "attach", "debug"]);
const REQUEST_LABELS = ["long_running", "method", "path", "server_type"];

/** Requests are counted before they are authenticated, so no label is a caller's own text. */
function labelsOf({ method, route, readOnly }: ServedRequest): string[] {
  const path = /^\/(metrics\/\w+|\w+)/.exec(route ?? "")?.[1] ?? "other";
  return [
    String(LONG_RUNNING.has(path)),
    METHODS.has(method) ? method : "other",
    path,
    readOnly ? "readonly" : "readwrite",
  ];
}

export function recordRequests(registry: Registry, clock: Clock): Observers["server"]["onRequest"] {
  const requests = registry.counter(
    "kubelet_http_requests_total",
    "Requests that the kubelet has received.",
    REQUEST_LABELS,
  );
  const durations = registry.histogram(
    "kubelet_http_requests_duration_seconds",
    "Time until a request's answer had ended.",
    REQUEST_LABELS,
    USUAL_BOUNDS,
  );
  const open = new Map<string, [labels: string[], count: number]>();
  registry.gauge("kubelet_http_inflight_requests", "Requests that are being answered.", REQUEST_LABELS, () =>
    open.values(),
  );

  return (request) => {
    const startedAtMs = clock.monotonicMs();
    const labels = labelsOf(request);
    const sample = open.get(labels.join()) ?? [labels, 0];
    open.set(labels.join(), sample);
    sample[1] += 1;
    requests.add(labels);
    return () => {
      sample[1] -= 1;
      durations.observe(labels, (clock.monotonicMs() - startedAtMs) / 1000);
    };
  };
}

export function recordHealthChecks(registry: Registry): Observers["server"]["onHealthCheck"] {
  const latest = new Map<string, Sample>();
  registry.gauge(
    "kubernetes_healthcheck",
    "1 if a health check passed when it last ran, and 0 if not.",
    ["name", "type"],
    () => latest.values(),
  );
  const runs = registry.counter("kubernetes_healthchecks_total", "Runs of a health check.", ["name", "status", "type"]);
  return ({ name, passed }) => {
    latest.set(name, [[name, "healthz"], Number(passed)]);
    runs.add([name, passed ? "success" : "error", "healthz"]);
  };
}
