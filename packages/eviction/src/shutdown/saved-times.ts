import { codeOf, formatMicroTime, parseTime } from "@kubelet-ts/base";
import type { Context, ShutdownTimes } from "./options.ts";

// The times of a shutdown are of use only after the next boot. The file is the Go kubelet's, so either can read it.

/** How Go writes a time that is not set. */
const NEVER = "0001-01-01T00:00:00Z";

const pathOf = ({ layout }: Context): string => `${layout.rootDir}/graceful_node_shutdown_state`;
const encode = (timeMs: number | undefined): string => (timeMs === undefined ? NEVER : formatMicroTime(timeMs));
const decode = (text: unknown): number | undefined =>
  typeof text === "string" && text !== NEVER ? parseTime(text) : undefined;

export async function loadTimes(context: Context): Promise<ShutdownTimes> {
  try {
    const { startTime, endTime } = JSON.parse(await context.host.files.readText(pathOf(context))) as Record<
      string,
      unknown
    >;
    return { startMs: decode(startTime), endMs: decode(endTime) };
  } catch (error) {
    if (codeOf(error) !== "ENOENT") context.logger.error("Could not read the times of the last shutdown", error);
    return {};
  }
}

/** A full disk must not hold up a shutdown, so a failure is only logged. */
export async function saveTimes(context: Context, times: ShutdownTimes): Promise<void> {
  context.onTimes(times);
  const text = JSON.stringify({ startTime: encode(times.startMs), endTime: encode(times.endMs) });
  await context.host.files.writeAtomic(pathOf(context), text).catch((error: unknown) => {
    context.logger.error("Could not save the times of the shutdown", error);
  });
}
