import { posix } from "node:path";
import { isBeneath, segmentsOf } from "./beneath.ts";
import type { Files, Foreign, Host, MountEntry, Mounts } from "./host.ts";

export type ForeignCall = keyof Foreign;

/** Makes one call, whose last argument is left out, somewhere that can be abandoned. */
export type Delegate = (call: ForeignCall, args: unknown[], signal: AbortSignal) => Promise<unknown>;

/** Their files are in memory, or on the disks below them. */
const NEVER_HANGS = /^(tmpfs|devtmpfs|ramfs|hugetlbfs|proc|sysfs|cgroup2?|bpf|debugfs|tracefs|securityfs|overlay)$/;
/** These keep their totals in memory, whatever becomes of the disk. */
const COUNTS_IN_MEMORY = /^(ext[234]|xfs)$/;
/** The kernel's limit. */
const MAX_SYMLINKS = 40;

/** The calls as this process makes them. */
export function directCalls(files: Files, mounts: Mounts): Foreign {
  return {
    stat: (path) => files.stat(path),
    realPath: (path) => files.realPath(path),
    touch: (path, options) => files.touch(path, options),
    makeDir: (path, options) => files.makeDir(path, options),
    makeDirBeneath: (root, relativePath, options) => files.makeDirBeneath(root, relativePath, options),
    setTreeGroup: (path, { gid, fileBits, folderBits }, signal) =>
      files.setTreeAccess(path, ({ kind, mode }) => {
        signal.throwIfAborted();
        return { gid, mode: mode | (kind === "directory" ? folderBits : fileBits) };
      }),
    filesystem: (path) => files.filesystem(path),
    diskUsage: (path, signal) => files.diskUsage(path, { signal }),
    bind: (request) => mounts.bind(request),
    bindBeneath: (request) => mounts.bindBeneath(request),
    unmount: (target) => mounts.unmount(target),
  };
}

function holderOf(table: readonly MountEntry[], path: string): MountEntry | undefined {
  let holder: MountEntry | undefined;
  for (const entry of table) {
    if (isBeneath(entry.target, path) && entry.target.length >= (holder?.target.length ?? 0)) holder = entry;
  }
  return holder;
}

/** Resolves a path name by name, and gives undefined rather than touch a mount that `mayHang`. */
async function resolveSafely(
  files: Files,
  path: string,
  mayHang: (path: string) => boolean,
): Promise<string | undefined> {
  const left = segmentsOf(path);
  let reached = "/";
  for (let links = 0, name; (name = left.shift()) && links <= MAX_SYMLINKS;) {
    const next = posix.join(reached, name);
    if (mayHang(next)) return undefined;
    const link = await files.readLink(next).catch(() => undefined);
    if (link === undefined) {
      reached = next;
      continue;
    }
    links += 1;
    left.unshift(...segmentsOf(link));
    if (posix.isAbsolute(link)) reached = "/";
  }
  return reached;
}

/** A delegate costs a process, so it gets only the calls that the mount table says could hang. */
export function createForeign(
  { files, mounts }: Pick<Host, "files" | "mounts">,
  delegate: Delegate,
  homeDir: string,
): Foreign {
  const direct = directCalls(files, mounts);
  let reading: Promise<readonly [MountEntry[], string]> | undefined;

  /** A burst of calls shares one reading of the table. */
  function survey(): NonNullable<typeof reading> {
    reading ??= Promise.all([mounts.list(), files.realPath(homeDir).catch(() => homeDir)]).finally(() => {
      reading = undefined;
    });
    return reading;
  }

  async function couldHang(call: ForeignCall, path: string): Promise<boolean> {
    const [table, realHome] = await survey();
    const ownDisks = [holderOf(table, "/"), holderOf(table, realHome)];
    const isRisky = ({ type, source }: MountEntry): boolean =>
      !NEVER_HANGS.test(type) &&
      !(call === "filesystem" && COUNTS_IN_MEMORY.test(type)) &&
      !ownDisks.some((disk) => disk?.type === type && disk.source === source);
    const risky = table.filter(isRisky).map(({ target }) => target);
    if (risky.length === 0) return false;
    const realPath = await resolveSafely(files, path, (each) => risky.includes(each));
    if (realPath === undefined) return true;
    return (call === "setTreeGroup" || call === "diskUsage") && risky.some((target) => isBeneath(realPath, target));
  }

  function routed<Call extends ForeignCall>(
    call: Call,
    pathOf: (...args: Parameters<Foreign[Call]>) => string,
  ): Foreign[Call] {
    return (async (...args: Parameters<Foreign[Call]>) => {
      const signal = args.at(-1) as AbortSignal;
      const isDelegated = await couldHang(call, pathOf(...args));
      signal.throwIfAborted();
      return isDelegated ? delegate(call, args.slice(0, -1), signal) : invoke(direct, call, args.slice(0, -1), signal);
    }) as Foreign[Call];
  }

  const first = (path: string): string => path;
  return {
    stat: routed("stat", first),
    realPath: routed("realPath", first),
    touch: routed("touch", first),
    makeDir: routed("makeDir", first),
    makeDirBeneath: routed("makeDirBeneath", (root, relativePath) => `${root}/${relativePath}`),
    setTreeGroup: routed("setTreeGroup", first),
    filesystem: routed("filesystem", first),
    diskUsage: routed("diskUsage", first),
    bind: routed("bind", ({ source }) => source),
    bindBeneath: routed("bindBeneath", ({ root, relativePath }) => `${root}/${relativePath}`),
    unmount: routed("unmount", first),
  };
}

export function invoke(calls: Foreign, call: ForeignCall, args: unknown[], signal: AbortSignal): Promise<unknown> {
  return (calls[call] as (...all: unknown[]) => Promise<unknown>)(...args, signal);
}
