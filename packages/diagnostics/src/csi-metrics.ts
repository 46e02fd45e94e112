import type { Observers } from "./observers.ts";
import type { Registry } from "./registry.ts";

const BOUNDS = [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 15, 25, 50, 120, 300, 600];

export function recordCsiCalls(registry: Registry): Observers["csi"] {
  const durations = registry.histogram(
    "csi_operations_seconds",
    "Time that a call to a CSI driver took.",
    ["driver_name", "grpc_status_code", "method_name", "migrated"],
    BOUNDS,
  );
  return {
    onCall: ({ driver, code, method, migrated, durationMs }) =>
      durations.observe([driver, code, `/csi.v1.Node/${method}`, String(migrated)], durationMs / 1000),
  };
}
