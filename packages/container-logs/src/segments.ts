import { codeOf } from "@kubelet-ts/base";
import type { FileInfo, Files, OpenFile } from "@kubelet-ts/host";
import type { Gzip } from "./gzip.ts";
import { blocksOf, ifPresent, listStamps, rotatedPaths, type Stamp } from "./log-files.ts";

/** One open file of a log. */
export interface Segment {
  /** `current`: it was not yet rotated when it was opened. */
  readonly kind: "current" | "rotated" | "compressed";
  /** Its own, or for a current file that of the newest file rotated before it. */
  readonly stamp: Stamp;
  readonly file: OpenFile;
}

/** One log's files, which may be renamed, compressed or removed between any two steps. */
export interface Segments {
  /** The newest file, open, and the stamps of those before it. Undefined if the log has no file. */
  openNewest(): Promise<{ newest: Segment; older: Stamp[] } | undefined>;
  openRotated(stamp: Stamp): Promise<Segment | undefined>;
  /** Undefined while the runtime has no later file to write to. */
  openNext(segment: Segment): Promise<Segment | undefined>;
  /** From its start, and decompressed as far as it can be. */
  contentOf(segment: Segment): AsyncIterable<Uint8Array>;
}

/** Enough to hold the first record's time, to the nanosecond. */
const HEAD_BYTES = 64;
/** A file that is renamed, and renamed back, can be missed under both of its names. */
const OPEN_ATTEMPTS = 4;

function isSameFile(one: FileInfo, other: FileInfo | undefined): boolean {
  return one.inode === other?.inode && one.device === other.device;
}

/** A power cut can leave a compressed file cut short or full of zeros. That must not hide the files after it. */
async function* untilDamage(decompressed: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* decompressed;
  } catch (error) {
    if (codeOf(error) !== "Z_BUF_ERROR" && codeOf(error) !== "Z_DATA_ERROR") throw error;
  }
}

export function segmentsOf(logPath: string, files: Files, gzip: Gzip, signal: AbortSignal): Segments {
  function contentOf({ kind, file }: Segment): AsyncIterable<Uint8Array> {
    const blocks = blocksOf(file, 0, signal);
    return kind === "compressed" ? untilDamage(gzip.decompress(blocks)) : blocks;
  }

  async function openRotated(stamp: Stamp): Promise<Segment | undefined> {
    // The plain file is removed only once the compressed one is whole, so this order misses neither.
    const { plain, compressed } = rotatedPaths(logPath, stamp);
    const rotated = await ifPresent(files.open(plain));
    const file = rotated ?? (await ifPresent(files.open(compressed)));
    return file && { kind: rotated ? "rotated" : "compressed", stamp, file };
  }

  /** Undefined also if a file later than `stamp` was rotated first. */
  async function openCurrent(stamp: Stamp): Promise<Segment | undefined> {
    const file = await ifPresent(files.open(logPath));
    if (!file) return undefined;
    let kept = false;
    try {
      const newest = (await listStamps(files, logPath)).at(-1) ?? "";
      kept = newest <= stamp;
      return kept ? { kind: "current", stamp: newest, file } : undefined;
    } finally {
      if (!kept) await file.close();
    }
  }

  async function openAfter(stamp: Stamp): Promise<Segment | undefined> {
    const current = await openCurrent(stamp);
    if (current) return current;
    const next = (await listStamps(files, logPath)).find((other) => other > stamp);
    return next === undefined ? undefined : ((await openRotated(next)) ?? openAfter(next));
  }

  async function headOf(segment: Segment): Promise<Buffer> {
    for await (const block of contentOf(segment)) return Buffer.from(block.subarray(0, HEAD_BYTES));
    return Buffer.alloc(0);
  }

  /** Compression gives a file a new inode, so then it is known by how it begins. */
  async function areSame(earlier: Segment, later: Segment): Promise<boolean> {
    if (later.kind !== "compressed") return isSameFile(await earlier.file.stat(), await later.file.stat());
    const head = await headOf(earlier);
    return head.length > 0 && head.equals(await headOf(later));
  }

  /** A file comes up again under its rotated name, and under its old one if the rotation was undone. */
  async function openOtherAfter(segment: Segment, stamp: Stamp): Promise<Segment | undefined> {
    const next = await openAfter(stamp);
    if (!next) return undefined;
    let kept = false;
    try {
      kept = !(await areSame(segment, next));
      if (kept) return next;
    } finally {
      if (!kept) await next.file.close();
    }
    return next.kind === "current" ? undefined : openOtherAfter(segment, next.stamp);
  }

  return {
    contentOf,
    openRotated,
    async openNewest() {
      for (let attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
        const stamps = await listStamps(files, logPath);
        const stamp = stamps.at(-1) ?? "";
        const newest = await openAfter(stamp);
        if (newest?.kind === "current") return { newest, older: stamps.filter((other) => other <= newest.stamp) };
        if (newest) return { newest, older: stamps };
        // Between a rotation's rename and its reopening, the runtime still writes to the rotated file. One miss does not
        // show that: the rotation may have been undone since.
        const rotated = attempt > 0 ? await openRotated(stamp) : undefined;
        if (rotated) return { newest: rotated, older: stamps.slice(0, -1) };
      }
      return undefined;
    },
    async openNext(segment) {
      const isStillCurrent = isSameFile(await segment.file.stat(), await files.stat(logPath));
      return isStillCurrent ? undefined : openOtherAfter(segment, segment.stamp);
    },
  };
}
