import type { Limiter } from "@kubelet-ts/base";
import { blocksOf, ifPresent, listStamps, nextStamp, rotatedPaths, type LogPorts, type Stamp } from "./log-files.ts";

/** The log of one running container. */
export interface RotatingLog extends LogPorts {
  readonly logPath: string;
  readonly compressions: Limiter;
  /** Has the runtime write to a new file at `logPath`. */
  reopen(): Promise<unknown>;
  readonly signal: AbortSignal;
}

async function compress({ files, gzip, logPath, signal }: RotatingLog, stamp: Stamp): Promise<void> {
  const { plain, scratch, compressed } = rotatedPaths(logPath, stamp);
  const file = await ifPresent(files.open(plain));
  if (!file) return;
  try {
    const { mode } = await file.stat();
    await files.write(scratch, gzip.compress(blocksOf(file, 0, signal)), { mode, durable: true });
    await files.rename(scratch, compressed);
    await files.remove(plain);
  } finally {
    await file.close();
    await files.remove(scratch);
  }
}

/** Removes the oldest files and compresses all but the newest, which a log shipper may still be reading. */
async function tidy(log: RotatingLog, stamps: readonly Stamp[], maxFiles: number): Promise<void> {
  const kept = stamps.slice(-Math.max(1, maxFiles - 1));
  for (const stamp of stamps.slice(0, -kept.length)) {
    for (const path of Object.values(rotatedPaths(log.logPath, stamp))) await log.files.remove(path);
  }
  for (const stamp of kept.slice(0, -1)) await log.compressions.run(log.signal, () => compress(log, stamp));
}

/** A crash at any step loses nothing: a missing file is reopened, and the next rotation finishes the tidying. */
export async function rotate(log: RotatingLog, maxFiles: number): Promise<void> {
  const { files, clock, logPath } = log;
  const stamps = await listStamps(files, logPath);
  const stamp = nextStamp(clock.nowMs(), stamps.at(-1));
  const { plain } = rotatedPaths(logPath, stamp);
  await files.rename(logPath, plain);
  try {
    await log.reopen();
  } catch (error) {
    // A call that failed may have worked all the same, and then the new file must not be replaced.
    if (!(await files.stat(logPath))) {
      await files.rename(plain, logPath);
      throw error;
    }
  }
  await tidy(log, [...stamps, stamp], maxFiles);
}
