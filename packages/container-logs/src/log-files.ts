import { basename, dirname } from "node:path/posix";
import { codeOf, formatTime, parseTime, type Cancel, type Clock } from "@kubelet-ts/base";
import type { Files, OpenFile } from "@kubelet-ts/host";
import type { Gzip } from "./gzip.ts";

export interface LogPorts {
  readonly files: Files;
  readonly clock: Clock;
  readonly gzip: Gzip;
}

/** The time in a rotated file's name, as in `0.log.20250131-235959.gz`. Stamps sort as text, and "" before all. */
export type Stamp = string;

export const BLOCK_BYTES = 64 * 1024;

const ROTATED_SUFFIX = /^\.(\d{8}-\d{6})(?:\.gz|\.tmp)?$/;

/** The names that a rotated file takes in turn. */
export function rotatedPaths(logPath: string, stamp: Stamp): { plain: string; scratch: string; compressed: string } {
  const plain = `${logPath}.${stamp}`;
  return { plain, scratch: `${plain}.tmp`, compressed: `${plain}.gz` };
}

/** Gives undefined in place of the fault that a file is not there. */
export async function ifPresent<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

export function tryWatch(files: Files, path: string, onChange: () => void): Cancel | undefined {
  try {
    return files.watch(path, onChange);
  } catch {
    return undefined;
  }
}

/** Oldest first. */
export async function listStamps(files: Files, logPath: string): Promise<Stamp[]> {
  const logName = basename(logPath);
  const entries = (await ifPresent(files.list(dirname(logPath)))) ?? [];
  const stamps = entries.flatMap(({ name }) =>
    name.startsWith(logName) ? (ROTATED_SUFFIX.exec(name.slice(logName.length))?.[1] ?? []) : [],
  );
  return [...new Set(stamps)];
}

/** Always later than the newest, so that names keep their order when a log fills within a second or time jumps back. */
export function nextStamp(nowMs: number, newest: Stamp = ""): Stamp {
  const newestMs = parseTime(newest.replace(/^(....)(..)(..)-(..)(..)(..)$/, "$1-$2-$3T$4:$5:$6Z")) ?? 0;
  return formatTime(Math.max(nowMs, newestMs + 1000))
    .replace(/[-:Z]/g, "")
    .replace("T", "-");
}

/** Reads to the end of the file as it is by then, and returns the position reached. */
export async function* blocksOf(file: OpenFile, from: number, signal: AbortSignal): AsyncGenerator<Uint8Array, number> {
  for (let position = from; ;) {
    signal.throwIfAborted();
    const block = await file.read(position, BLOCK_BYTES);
    if (block.length === 0) return position;
    position += block.length;
    yield block;
  }
}
