import type { VolumeSummary } from "@kubelet-ts/volume-manager";
import type { Observers } from "./observers.ts";
import { USUAL_BOUNDS, type Registry, type Sample } from "./registry.ts";

const VOLUME_BOUNDS = [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 15, 25, 50, 120, 300, 600];
const VOLUME_OPERATIONS = { "set-up": "volume_mount", "tear-down": "volume_unmount" };

export function recordCgroupOperations(registry: Registry): Observers["cgroups"] {
  const durations = registry.histogram(
    "kubelet_cgroup_manager_duration_seconds",
    "Time taken to make, change or remove a cgroup.",
    ["operation_type"],
    USUAL_BOUNDS,
  );
  return { onOperation: ({ kind, durationMs }) => durations.observe([kind], durationMs / 1000) };
}

export function recordVolumeOperations(registry: Registry): Observers["volumeManager"] {
  const attempts = registry.histogram(
    "storage_operation_duration_seconds",
    "Time that one attempt to set up or tear down a volume took.",
    ["migrated", "operation_name", "status", "volume_plugin"],
    VOLUME_BOUNDS,
  );
  const overall = registry.histogram(
    "volume_operation_total_seconds",
    "Time until a volume was ready, over all attempts.",
    ["operation_name", "plugin_name"],
    VOLUME_BOUNDS,
  );
  return {
    onOperation({ kind, plugin, migrated, succeeded, durationMs }) {
      if (kind === "become-ready") return overall.observe(["overall_volume_mount", plugin], durationMs / 1000);
      const status = succeeded ? "success" : "fail-unknown";
      attempts.observe([String(migrated), VOLUME_OPERATIONS[kind], status, plugin], durationMs / 1000);
    },
  };
}

export function addVolumeGauge(registry: Registry, volumes: () => readonly VolumeSummary[]): void {
  const samplesOf = ({ plugin, ready }: VolumeSummary): Sample[] => [
    [[plugin, "desired_state_of_world"], 1],
    [[plugin, "actual_state_of_world"], Number(ready)],
  ];
  registry.gauge(
    "volume_manager_total_volumes",
    "Volumes that pods want, and those of them that are ready.",
    ["plugin_name", "state"],
    () => volumes().flatMap(samplesOf),
  );
}
