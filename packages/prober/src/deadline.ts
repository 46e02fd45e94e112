import { createScope, KubeletError, type Cancel, type Clock } from "@kubelet-ts/base";

const SLICES = 4;
const MAX_SLICE_MS = 250;
/** A timer that is later than this shows that our own event loop stood still. */
const STALL_MS = 50;
/** Every slice gives I/O a turn, and this many turns are enough for any exchange however late they come. */
const MAX_FORGIVEN_SLICES = 40;

/**
 * Like `withTimeout`, but it counts only time in which this process could have heard an answer. The time is served in
 * slices, and a slice that ends late is served again, so a stall of the agent is never blamed on a container.
 */
export async function withFairTimeout<T>(
  clock: Clock,
  timeoutMs: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const scope = createScope(signal);
  let leftMs = timeoutMs;
  let forgiven = 0;
  let cancelTimer: Cancel | undefined;

  function serveSlice(): void {
    const sliceMs = Math.min(leftMs, timeoutMs / SLICES, MAX_SLICE_MS);
    const dueMs = clock.monotonicMs() + sliceMs;
    cancelTimer = clock.after(sliceMs, () => {
      const isLate = clock.monotonicMs() - dueMs > STALL_MS;
      if (!isLate || ++forgiven > MAX_FORGIVEN_SLICES) leftMs -= sliceMs;
      if (leftMs > 0) serveSlice();
      else scope.cancel(new KubeletError("TIMEOUT", "context deadline exceeded"));
    });
  }

  serveSlice();
  try {
    return await work(scope.signal);
  } finally {
    cancelTimer?.();
    scope.close();
  }
}
