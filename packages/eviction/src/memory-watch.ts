import { createWakeup, sleep, type Service } from "@kubelet-ts/base";
import type { Guard } from "./guard.ts";
import { createMemoryAlarm } from "./memory-alarm.ts";
import type { Context } from "./options.ts";
import { MIN_PERIOD_MS, PERIOD_MS, tolerant } from "./pacing.ts";

/** Memory is looked at again before pods that take it this fast could reach a threshold. */
const FASTEST_BYTES_PER_MS = (2 * 2 ** 30) / 1000;
/** A shortage that no pod can pay for may last, and each look at it samples every pod. */
const HELPLESS_PERIOD_MS = 1000;

/** Looks at memory when the kernel calls for it, and where the kernel cannot, more often as the headroom shrinks. */
export function watchMemory(context: Context, guard: Guard): Service {
  const { clock, podsCgroup } = context;
  const wakeup = createWakeup(clock);
  const levels = [
    { signal: "memory.available", cgroup: () => "/", alarm: createMemoryAlarm(context, wakeup.wake) },
    { signal: "allocatableMemory.available", cgroup: podsCgroup, alarm: createMemoryAlarm(context, wakeup.wake) },
  ] as const;

  const look = tolerant(context, async (signal) => {
    const { margins, outcome } = await guard(signal);
    if (outcome !== "calm") return outcome === "evicted" ? MIN_PERIOD_MS : HELPLESS_PERIOD_MS;
    let pauseMs = PERIOD_MS;
    for (const level of levels) {
      const [margin, cgroup] = [margins.get(level.signal), level.cgroup()];
      if (!margin) continue;
      const isCovered = cgroup !== undefined && (await level.alarm.set(cgroup, margin.maxUse));
      if (!isCovered) pauseMs = Math.min(pauseMs, margin.left / FASTEST_BYTES_PER_MS);
    }
    return pauseMs;
  });

  return {
    async run(signal) {
      const startMs = clock.monotonicMs();
      try {
        for (;;) {
          // Early looks are close together, since the pods' cgroup may only just be getting its limit.
          const pauseMs = Math.min(await look(signal), clock.monotonicMs() - startMs);
          await sleep(clock, MIN_PERIOD_MS, signal);
          await wakeup.wait(signal, pauseMs - MIN_PERIOD_MS);
        }
      } finally {
        for (const { alarm } of levels) alarm.cancel();
      }
    },
  };
}
