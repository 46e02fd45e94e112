import { posix } from "node:path";
import { climbs, goQuote } from "@kubelet-ts/kube-model";

export interface PayloadFile {
  readonly path: string;
  readonly data: string | Uint8Array;
  readonly mode: number;
  /** Root by default. */
  readonly uid?: number;
}

/** The files of a volume, by their clean relative paths. */
export type Payload = ReadonlyMap<string, PayloadFile>;

const MAX_PATH_BYTES = 4096;
const MAX_NAME_BYTES = 255;
const MAX_VOLUME_BYTES = 128 * 2 ** 20;
/** So that empty files count too. */
const FILE_OVERHEAD_BYTES = 512;

/** Gives a function that collects one source's files, and throws once all that it was given are too much for a volume. */
export function createCollector(): (files: Iterable<PayloadFile>) => PayloadFile[] {
  let bytes = 0;
  function charge(more: number): void {
    bytes += more;
    if (bytes > MAX_VOLUME_BYTES) throw new Error("the volume's files are larger than 128 MiB");
  }
  return (files) => {
    // Once the limit is passed, not even a first file is made.
    charge(0);
    return Array.from(files, (file) => {
      charge(Buffer.byteLength(file.data) + FILE_OVERHEAD_BYTES);
      return file;
    });
  };
}

function faultOf(path: string, clean: string): string | undefined {
  if (posix.isAbsolute(path)) return "must be relative";
  if (climbs(path)) return "must not contain '..'";
  if (clean === ".") return "must not be empty";
  // Those names belong to the versions of the content.
  if (clean.startsWith("..")) return "must not start with '..'";
  if (path.includes("\0")) return "must not contain a NUL";
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) return `must be at most ${MAX_PATH_BYTES} bytes long`;
  const hasLongName = clean.split("/").some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES);
  return hasLongName ? `must have no name of more than ${MAX_NAME_BYTES} bytes` : undefined;
}

/** Throws for a path that could lead out of the volume. Of two files with one path, the later wins. */
export function toPayload(files: readonly PayloadFile[]): Payload {
  return new Map(
    files.map((file) => {
      const path = posix.normalize(file.path).replace(/\/$/, "");
      const fault = faultOf(file.path, path);
      if (fault) throw new Error(`invalid path ${goQuote(file.path)}: ${fault}`);
      return [path, { ...file, path }];
    }),
  );
}
