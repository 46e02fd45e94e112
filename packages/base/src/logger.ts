import type { Clock } from "./clock.ts";
import { messageOf } from "./errors.ts";
import { formatMicroTime } from "./system/calendar.ts";

/** Only plain values can be logged, so an object that holds a secret cannot slip in whole. */
export type LogFields = Readonly<Record<string, string | number | boolean | bigint | undefined>>;

export interface Logger {
  error(message: string, error: unknown, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  info(message: string, fields?: LogFields): void;
  /** Written when `--v` is at least `level`: 2 for changes of state, 4 for every step. */
  debug(level: number, message: string, fields?: LogFields): void;
  /** A logger whose lines name the component that wrote them. */
  named(component: string): Logger;
}

export interface LoggerOptions {
  /** The two formats of the Go kubelet, so that log pipelines keep working. */
  format: "text" | "json";
  verbosity: () => number;
  /** Receives one whole line, with its newline. */
  write: (line: string) => void;
  clock: Clock;
  pid: number;
}

interface Entry {
  severity: "E" | "W" | "I";
  level: number;
  component: string;
  message: string;
  fields: LogFields;
}

function asText({ severity, component, message, fields }: Entry, nowMs: number, pid: number): string {
  const time = formatMicroTime(nowMs);
  const header = `${severity}${time.slice(5, 7)}${time.slice(8, 10)} ${time.slice(11, 26)} ${String(pid).padStart(7)}`;
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}=${typeof value === "string" ? JSON.stringify(value) : value}`);
  return `${header} ${component}:0] ${JSON.stringify(message)}${pairs.join("")}\n`;
}

function asJson({ severity, level, component, message, fields }: Entry, nowMs: number): string {
  const entry = { ts: nowMs, caller: component, msg: message, v: severity === "E" ? undefined : level, ...fields };
  return `${JSON.stringify(entry, (_, value: unknown) => (typeof value === "bigint" ? String(value) : value))}\n`;
}

export function createLogger({ format, verbosity, write, clock, pid }: LoggerOptions): Logger {
  const render = format === "json" ? asJson : asText;
  const named = (component: string): Logger => {
    const log = (severity: Entry["severity"], level: number, message: string, fields: LogFields = {}): void => {
      if (level <= verbosity()) write(render({ severity, level, component, message, fields }, clock.nowMs(), pid));
    };
    return {
      error: (message, error, fields) => log("E", 0, message, { err: messageOf(error), ...fields }),
      warn: (message, fields) => log("W", 0, message, fields),
      info: (message, fields) => log("I", 0, message, fields),
      debug: (level, message, fields) => log("I", level, message, fields),
      named,
    };
  };
  return named("kubelet");
}

/** The default of every factory: a library writes nothing unless asked. */
export const silentLogger: Logger = { error() {}, warn() {}, info() {}, debug() {}, named: () => silentLogger };
