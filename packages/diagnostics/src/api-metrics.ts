import type { Observers } from "./observers.ts";
import type { Registry } from "./registry.ts";

const CALL_BOUNDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60];
const SIZE_BOUNDS = [64, 256, 512, 1024, 4096, 16_384, 65_536, 262_144, 1_048_576, 4_194_304, 16_777_216];
const STATUS_BOUNDS = [0.01, 0.05, 0.1, 0.5, 1, 5, 10, 20, 30, 45, 60];

export function recordApiCalls(registry: Registry, host: string): Observers["kubeClient"] {
  const byVerb = ["host", "verb"];
  const attempts = registry.counter(
    "rest_client_requests_total",
    "Requests to the API server, with retries and watches.",
    ["code", "host", "method"],
  );
  const durations = registry.histogram(
    "rest_client_request_duration_seconds",
    "Time that a call to the API server took, with its waits and retries.",
    byVerb,
    CALL_BOUNDS,
  );
  const throttling = registry.histogram(
    "rest_client_rate_limiter_duration_seconds",
    "Time that a call waited under the agent's own rate limit.",
    byVerb,
    CALL_BOUNDS,
  );
  const sent = registry.histogram("rest_client_request_size_bytes", "Size of a call's body.", byVerb, SIZE_BOUNDS);
  const received = registry.histogram(
    "rest_client_response_size_bytes",
    "Size of the reply to a call.",
    byVerb,
    SIZE_BOUNDS,
  );
  return {
    onAttempt: ({ method, status }) => attempts.add([String(status ?? "<error>"), host, method]),
    onCall({ method, durationMs, throttledMs, sentBytes, receivedBytes }) {
      const labels = [host, method];
      durations.observe(labels, durationMs / 1000);
      throttling.observe(labels, throttledMs / 1000);
      sent.observe(labels, sentBytes);
      received.observe(labels, receivedBytes);
    },
  };
}

export function recordStatusWrites(registry: Registry): Observers["podStatus"] {
  const delays = registry.histogram(
    "kubelet_pod_status_sync_duration_seconds",
    "Time from a change of a pod's status until the API server had it.",
    [],
    STATUS_BOUNDS,
  );
  return { onWrite: ({ delayMs }) => delays.observe([], delayMs / 1000) };
}
