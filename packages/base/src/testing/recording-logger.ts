import { createLogger, type Logger } from "../logger.ts";
import { createVirtualClock } from "./virtual-clock.ts";

export interface RecordingLogger extends Logger {
  /** Every line at any verbosity, in the text format without its header. */
  readonly lines: readonly string[];
}

export function createRecordingLogger(): RecordingLogger {
  const lines: string[] = [];
  const write = (line: string): void => void lines.push(line.slice(line.indexOf("] ") + 2, -1));
  return {
    ...createLogger({ format: "text", verbosity: () => Infinity, write, clock: createVirtualClock(), pid: 1 }),
    lines,
  };
}
