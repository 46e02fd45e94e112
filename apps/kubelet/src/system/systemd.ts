import { setTimeout as sleep } from "node:timers/promises";
import { getSystemErrorName, promisify } from "node:util";
import type { Logger } from "@kubelet-ts/base";
import koffi from "koffi";

/** Node has no datagram sockets in the file system, which is how a unit speaks to systemd. */
const library = koffi.load("libsystemd.so.0");
const sdNotify = library.func("int sd_notify(int unset, const char *state)");
const sdWatchdogEnabled = library.func("int sd_watchdog_enabled(int unset, _Out_ uint64_t *micros)");

async function notify(state: string, logger: Logger): Promise<void> {
  const result = (await promisify(sdNotify.async)(0, state)) as number;
  if (result < 0) logger.warn("Could not notify systemd", { state, err: getSystemErrorName(result) });
}

export function notifyReady(logger: Logger): Promise<void> {
  return notify("READY=1", logger);
}

/**
 * If the unit has a `WatchdogSec`, gives a sign of life twice in each. It passes through the event loop and the thread
 * pool, so systemd restarts an agent in which either is stuck.
 */
export async function feedWatchdog(logger: Logger): Promise<void> {
  const micros = [0];
  if ((sdWatchdogEnabled(0, micros) as number) <= 0) return;
  const intervalMs = Number(micros[0]) / 2000;
  logger.info("Feeding systemd's watchdog", { intervalMs });
  for (;;) await Promise.all([notify("WATCHDOG=1", logger), sleep(Math.min(intervalMs, 3_600_000))]);
}
