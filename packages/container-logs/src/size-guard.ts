import { createWakeup, sleep, type Logger } from "@kubelet-ts/base";
import { tryWatch } from "./log-files.ts";
import { rotate, type RotatingLog } from "./rotate.ts";

export interface RotationPolicy {
  /** A file is rotated at this size, 10 MiB by default. Below zero, none ever is. */
  readonly maxSizeBytes: number;
  /** For each container, the current file included: at least 2, and 5 by default. */
  readonly maxFiles: number;
  /** The longest time from a write to a check of the size, 10 s by default. */
  readonly monitorIntervalMs: number;
}

/** However slowly a log has grown, it is checked in time for a burst of this rate: 2 MiB a second. */
const BURST_BYTES_PER_MS = (2 * 1024 * 1024) / 1000;
const MIN_PAUSE_MS = 100;
/** A watch reports nothing on some filesystems. */
const QUIET_RECHECK_MS = 120_000;

/** How long a log of this size, which grows at this rate, can be left alone. */
function pauseMs({ maxSizeBytes, monitorIntervalMs }: RotationPolicy, sizeBytes: number, bytesPerMs: number): number {
  const untilFullMs = (maxSizeBytes - sizeBytes) / Math.max(BURST_BYTES_PER_MS, 2 * bytesPerMs);
  return Math.min(monitorIntervalMs, Math.max(MIN_PAUSE_MS, untilFullMs));
}

/**
 * Keeps one log within its size until the signal aborts. A watch that lasts for one write ends the wait of a quiet log,
 * and a pause follows it: so a quiet log costs next to nothing, and a busy one a check for each pause, not each line.
 */
export async function guardSize(log: RotatingLog, policy: () => RotationPolicy, logger: Logger): Promise<never> {
  const { files, clock, logPath, signal } = log;
  let last = { sizeBytes: 0, atMs: clock.monotonicMs() };
  let bytesPerMs = 0;

  /** Gives whether the path still names the file that it did. */
  async function check(): Promise<boolean> {
    const info = await files.stat(logPath);
    const now = { sizeBytes: info?.size ?? 0, atMs: clock.monotonicMs() };
    bytesPerMs = (now.sizeBytes - last.sizeBytes) / Math.max(1, now.atMs - last.atMs);
    last = now;
    if (info && (info.size === 0 || info.size < policy().maxSizeBytes)) return true;
    await (info ? rotate(log, policy().maxFiles) : log.reopen());
    last = { ...now, sizeBytes: 0 };
    return false;
  }

  async function checkThenAwaitWrite(): Promise<void> {
    const written = createWakeup(clock);
    const cancelWatch = tryWatch(files, logPath, () => {
      cancelWatch?.();
      written.wake();
    });
    try {
      if ((await check()) && cancelWatch) await written.wait(signal, QUIET_RECHECK_MS);
    } finally {
      cancelWatch?.();
    }
  }

  // The first look comes soon, to learn the rate, but not while the pod is starting.
  await sleep(clock, Math.min(1000, pauseMs(policy(), 0, 0)), signal);
  for (;;) {
    try {
      await checkThenAwaitWrite();
      await sleep(clock, pauseMs(policy(), last.sizeBytes, bytesPerMs), signal);
    } catch (error) {
      signal.throwIfAborted();
      logger.error("Failed to rotate a container's log", error, { path: logPath });
      await sleep(clock, policy().monitorIntervalMs, signal);
    }
  }
}
