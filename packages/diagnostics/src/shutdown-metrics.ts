import type { ShutdownTimes } from "@kubelet-ts/eviction/shutdown";
import type { Observers } from "./observers.ts";
import type { Registry } from "./registry.ts";

export function recordShutdowns(registry: Registry): Observers["shutdown"] {
  let last: ShutdownTimes = {};
  for (const edge of ["start", "end"] as const) {
    const help = `The ${edge} of the last graceful shutdown, in seconds since the epoch.`;
    registry.gauge(`kubelet_graceful_shutdown_${edge}_time_seconds`, help, [], () => [
      [[], Math.floor((last[`${edge}Ms`] ?? 0) / 1000)],
    ]);
  }
  return { onTimes: (times) => void (last = times) };
}
