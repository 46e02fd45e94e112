import type { Clock } from "@kubelet-ts/base";
import type { CriCall } from "@kubelet-ts/cri-client";
import type { Observers } from "./observers.ts";
import { USUAL_BOUNDS, type Registry } from "./registry.ts";

/** Each is two and a half times the last, rounded as the Go kubelet's are. */
const CALL_BOUNDS = [
  0.005, 0.0125, 0.03125, 0.078125, 0.1953125, 0.48828125, 1.220703125, 3.0517578125, 7.62939453125, 19.073486328125,
  47.6837158203125, 119.20928955078125, 298.0232238769531, 745.0580596923828,
];
const PULL_BOUNDS = [1, 5, 10, 20, 30, 60, 120, 180, 240, 300, 360, 480, 600, 900, 1200, 1800, 2700, 3600];
/** The size classes of images, each with its upper end in MiB. */
const IMAGE_SIZES = Object.entries({
  "N/A": 0,
  "0-10MB": 10,
  "10MB-100MB": 100,
  "100MB-500MB": 500,
  "500MB-1GB": 1024,
  "1GB-5GB": 5 * 1024,
  "5GB-10GB": 10 * 1024,
  "10GB-20GB": 20 * 1024,
  "20GB-30GB": 30 * 1024,
  "30GB-40GB": 40 * 1024,
  "40GB-60GB": 60 * 1024,
  "60GB-100GB": 100 * 1024,
});

function operationTypeOf(method: string): string {
  if (method === "UpdateContainerResources") return "update_container";
  return method
    .replace("PodSandbox", "Podsandbox")
    .replaceAll(/(?<=.)[A-Z]/g, "_$&")
    .toLowerCase();
}

export function recordCriCalls(registry: Registry): Observers["criClient"] {
  const byType = ["operation_type"];
  const byHandler = ["runtime_handler"];
  const calls = registry.counter("kubelet_runtime_operations_total", "Calls to the container runtime.", byType);
  const errors = registry.counter("kubelet_runtime_operations_errors_total", "Runtime calls that failed.", byType);
  const durations = registry.histogram(
    "kubelet_runtime_operations_duration_seconds",
    "Time that a runtime call took.",
    byType,
    CALL_BOUNDS,
  );
  const sandboxDurations = registry.histogram(
    "kubelet_run_podsandbox_duration_seconds",
    "Time that the runtime took to start a sandbox.",
    byHandler,
    USUAL_BOUNDS,
  );
  const sandboxErrors = registry.counter(
    "kubelet_run_podsandbox_errors_total",
    "Sandboxes that the runtime failed to start.",
    byHandler,
  );

  function onCall({ method, request, durationMs, outcome }: CriCall): void {
    const type = [operationTypeOf(method)];
    calls.add(type);
    durations.observe(type, durationMs / 1000);
    if (outcome !== "OK") errors.add(type);
    if (!("runtimeHandler" in request)) return;
    const handler = [String(request.runtimeHandler)];
    sandboxDurations.observe(handler, durationMs / 1000);
    if (outcome !== "OK") sandboxErrors.add(handler);
  }
  return { onCall };
}

export function recordRelists(registry: Registry, clock: Clock): Observers["pleg"] {
  const durations = registry.histogram(
    "kubelet_pleg_relist_duration_seconds",
    "Time that a full list of the runtime took.",
    [],
    USUAL_BOUNDS,
  );
  const intervals = registry.histogram(
    "kubelet_pleg_relist_interval_seconds",
    "Time from the start of one full list to that of the next.",
    [],
    USUAL_BOUNDS,
  );
  let last: { startedAtMs: number; epochMs: number } | undefined;
  registry.gauge("kubelet_pleg_last_seen_seconds", "Unix time of the last full list of the runtime.", [], () =>
    last ? [[[], Math.floor(last.epochMs / 1000)]] : [],
  );
  return {
    onRelist({ durationMs }) {
      const startedAtMs = clock.monotonicMs() - durationMs;
      durations.observe([], durationMs / 1000);
      if (last) intervals.observe([], (startedAtMs - last.startedAtMs) / 1000);
      last = { startedAtMs, epochMs: clock.nowMs() };
    },
  };
}

export function recordPulls(registry: Registry): Observers["imagePuller"] {
  const durations = registry.histogram(
    "kubelet_image_pull_duration_seconds",
    "Time that a successful pull took, without its wait in the queue.",
    ["image_size_in_bytes"],
    PULL_BOUNDS,
  );
  return {
    onPull({ durationMs, sizeBytes }) {
      const [size = "GT100GB"] = IMAGE_SIZES.find(([, mebibytes]) => sizeBytes <= mebibytes * 2 ** 20) ?? [];
      durations.observe([size], durationMs / 1000);
    },
  };
}
