import type { Context } from "./options.ts";
import { diskReadings, memoryReadings, pidReadings, SIGNALS, type Resource, type Signal } from "./signals.ts";
import { unitsOf, withContainerFs } from "./thresholds.ts";

/** How a signal stands against one threshold, in bytes, inodes or process ids. */
export interface Headroom {
  readonly signal: Signal;
  readonly resource: Resource;
  readonly capacity: number;
  readonly available: number;
  /** It is met when less than this is available. */
  readonly threshold: number;
  /** Only a soft threshold has one. */
  readonly graceMs?: number;
}

/** Leaves out a threshold whose signal cannot be read. */
export async function readHeadroom({ stats, policy, clock }: Context, signal: AbortSignal): Promise<Headroom[]> {
  const [memory, node] = await Promise.all([stats.sampleMemory(signal), stats.sampleNode(signal)]);
  const nowMs = clock.nowMs();
  const readings = new Map([...memoryReadings(memory, nowMs), ...diskReadings(node, nowMs), ...pidReadings(node)]);
  const thresholds = withContainerFs(policy().thresholds, readings);
  return [...readings].flatMap(([name, { available, capacity }]) =>
    thresholds
      .filter((threshold) => threshold.signal === name)
      .map(({ amount, graceMs }) => {
        const { resource } = SIGNALS[name];
        return { signal: name, resource, capacity, available, threshold: unitsOf(amount, capacity), graceMs };
      }),
  );
}
