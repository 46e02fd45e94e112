import { closeSync, constants, fstat, open, type PathLike, type Stats } from "node:fs";
import { chmod, mkdir, realpath } from "node:fs/promises";
import { promisify } from "node:util";
import { isBeneath, leadsOutside, segmentsOf } from "../beneath.ts";
import { errnoError } from "../errno.ts";
import type { FileInfo } from "../host.ts";
import { ignoring, infoOf } from "./file-info.ts";

/** Holds a file without opening it for I/O, so a pipe does not block and a device is not disturbed. */
const O_PATH = 0o10_000_000;

/** A file that is held by a descriptor. Whatever happens to its name, `path` leads to this very file. */
export interface Pinned {
  readonly path: string;
  readonly descriptor: number;
  readonly info: FileInfo;
  readonly stats: Stats;
}

const [openDescriptor, statDescriptor] = [promisify(open), promisify(fstat)];

/** If the last name is a symlink, that is what gets pinned. */
export async function pin(path: PathLike): Promise<Pinned & { close(): void }> {
  const descriptor = await openDescriptor(path, O_PATH | constants.O_NOFOLLOW);
  // Such a descriptor has nothing to flush, so closing it needs no trip through Node's thread pool.
  const close = (): void => closeSync(descriptor);
  try {
    const stats = await statDescriptor(descriptor);
    return { path: `/proc/self/fd/${descriptor}`, descriptor, info: infoOf(stats), stats, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** People know a file by its name, not by our descriptor. */
export function naming(error: unknown, file: Pinned, name: string): unknown {
  if (error instanceof Error) error.message = error.message.replace(new RegExp(`${file.path}\\b`), () => name);
  return error;
}

export async function withPinned<T>(path: PathLike, use: (file: Pinned) => Promise<T>): Promise<T> {
  const file = await pin(path);
  try {
    return await use(file);
  } catch (error) {
    throw naming(error, file, String(path));
  } finally {
    file.close();
  }
}

/** Resolves the path, checks it, and then walks it name by name. A symlink on that walk was swapped in since the check. */
export async function withPinnedBeneath<T>(
  root: string,
  relativePath: string,
  use: (file: Pinned) => Promise<T>,
): Promise<T> {
  const [realRoot, realPath] = await Promise.all([realpath(root), realpath(`${root}/${relativePath}`)]);
  if (!isBeneath(realRoot, realPath)) throw leadsOutside(root, relativePath);
  const walk = (path: string, [next, ...rest]: readonly string[]): Promise<T> =>
    withPinned(path, (file) => {
      if (file.info.kind === "symlink") throw leadsOutside(root, relativePath);
      return next === undefined ? use(file) : walk(`${file.path}/${next}`, rest);
    });
  return walk(realRoot, segmentsOf(realPath.slice(realRoot.length)));
}

export async function makeDirBeneath(root: string, relativePath: string, mode: number): Promise<void> {
  const names = segmentsOf(relativePath);
  for (let depth = 0; depth <= names.length; depth++) {
    const reached = names.slice(0, depth).join("/");
    await withPinnedBeneath(root, reached, async (parent) => {
      if (parent.info.kind !== "directory") throw errnoError("ENOTDIR", "mkdir", `${root}/${reached}`);
      if (depth === names.length) return;
      const path = `${parent.path}/${names[depth]}`;
      const isNew = await mkdir(path, mode).then(() => true, ignoring("EEXIST"));
      if (!isNew) return;
      await withPinned(path, async (made) => {
        if (made.info.kind !== "directory") throw leadsOutside(root, relativePath);
        await chmod(made.path, mode);
      });
    });
  }
}
