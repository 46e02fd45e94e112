import { codeOf, type Clock } from "@kubelet-ts/base";
import { isBeneath, leadsOutside, segmentsOf } from "../beneath.ts";
import { decodeText, DEFAULT_MAX_FILE_BYTES, tooLarge } from "../bytes.ts";
import { errnoError } from "../errno.ts";
import type { Files, FilesystemUsage, ModeOptions, ReadOptions } from "../host.ts";
import { fillCgroup, handDownControllers, isCgroupInUse } from "./fake-cgroups.ts";
import { infoOf, requireWritable, type FileTree, type Found, type Inode, type Place } from "./file-tree.ts";

/** The same calls, done at once. */
export type Immediate<Port> = {
  [Name in keyof Port]: Port[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Awaited<Result>
    : never;
};

export type ImmediateFiles = Omit<Immediate<Files>, "write"> & {
  write(path: string, data: string | Uint8Array, options?: ModeOptions): void;
};

const BLOCK_BYTES = 4096;

function blocksOf({ kind, data }: Inode): number {
  return kind === "file" ? Math.ceil(data.length / BLOCK_BYTES) : Number(kind === "directory");
}

function unlessAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function createFakeFiles(tree: FileTree, clock: Clock, usage: () => FilesystemUsage): ImmediateFiles {
  function create(place: Place, kind: Inode["kind"], mode: number, operation: string): Inode {
    if (place.node) throw errnoError("EEXIST", operation, place.path);
    requireWritable(place, operation);
    if (place.parent.cgroup && kind !== "directory") throw errnoError("EACCES", operation, place.path);
    const node = tree.newInode(kind, mode, place.parent);
    if (place.parent.cgroup) fillCgroup(tree, node, place.parent.cgroup, place.parent);
    tree.link(place, node);
    return node;
  }

  function regularFile(path: string): Inode {
    const { node } = tree.find(path, "open");
    if (node.kind !== "file") throw errnoError(node.kind === "directory" ? "EISDIR" : "EINVAL", "read", path);
    return node;
  }

  function read(path: string, { maxBytes = DEFAULT_MAX_FILE_BYTES }: ReadOptions = {}): Uint8Array {
    const { data } = regularFile(path);
    if (data.length > maxBytes) throw tooLarge(path, maxBytes);
    return Buffer.from(data);
  }

  function write(path: string, data: string | Uint8Array, { mode }: ModeOptions = {}): void {
    const place = tree.locate(path, "open");
    const node = place.node ?? create(place, "file", 0o644, "open");
    if (node.kind === "directory") throw errnoError("EISDIR", "open", path);
    requireWritable(place, "open");
    if (place.parent.cgroup && place.name === "cgroup.subtree_control") {
      if (!handDownControllers(tree, place.parent, Buffer.from(data).toString()))
        throw errnoError("ENOENT", "write", path);
      return;
    }
    Object.assign(node, { data: Buffer.from(data), mode: mode ?? node.mode, mtimeMs: clock.nowMs() });
    tree.changed(place);
  }

  function makeDirBeneath(root: string, relativePath: string, { mode = 0o755 }: ModeOptions = {}): void {
    const start = tree.find(root, "open");
    let { path } = start;
    for (const name of segmentsOf(relativePath)) {
      const place = tree.locate(`${path}/${name}`, "mkdir", false);
      if (!place.node) create(place, "directory", mode, "mkdir");
      const next = tree.find(place.path, "open");
      if (!isBeneath(start.path, next.path)) throw leadsOutside(root, relativePath);
      if (next.node.kind !== "directory") throw errnoError("ENOTDIR", "mkdir", next.path);
      ({ path } = next);
    }
  }

  function requireUnmounted(place: Place, operation: string): void {
    if (place.mount.entry.target === place.path) throw errnoError("EBUSY", operation, place.path);
    requireWritable(place, operation);
  }

  function rename(from: string, to: string): void {
    const source = tree.find(from, "rename", false);
    const target = tree.locate(to, "rename", false);
    for (const place of [source, target]) requireUnmounted(place, "rename");
    if (source.mount !== target.mount) throw errnoError("EXDEV", "rename", from);
    if (source.node === target.node) return;
    if (isBeneath(source.path, target.path)) throw errnoError("EINVAL", "rename", from);
    const isFolder = source.node.kind === "directory";
    if (target.node && isFolder !== (target.node.kind === "directory")) {
      throw errnoError(isFolder ? "ENOTDIR" : "EISDIR", "rename", from);
    }
    if (target.node?.children.size) throw errnoError("ENOTEMPTY", "rename", from);
    tree.link(source, undefined);
    tree.link(target, source.node);
  }

  function remove(path: string, withContent: boolean): void {
    const place = unlessAbsent(() => tree.find(path, "rmdir", false));
    if (!place) return;
    requireUnmounted(place, "remove");
    const { node } = place;
    if (withContent && !node.cgroup) for (const name of [...node.children.keys()]) remove(`${path}/${name}`, true);
    if (node.cgroup && isCgroupInUse(node)) throw errnoError("EBUSY", "rmdir", path);
    if (!node.cgroup && place.parent.cgroup) throw errnoError("EPERM", "unlink", path);
    if (!node.cgroup && node.children.size > 0) throw errnoError("ENOTEMPTY", "rmdir", path);
    tree.link(place, undefined);
  }

  function setAccess(place: Found, { uid = -1, gid = -1, mode = place.node.mode }, operation: string): void {
    requireWritable(place, operation);
    Object.assign(place.node, { mode }, uid >= 0 && { uid }, gid >= 0 && { gid });
    tree.changed(place);
  }

  function inodesBelow({ node, path, mount }: Found): Inode[] {
    const children = [...node.children.keys()].map((name) => tree.find(`${path}/${name}`, "lstat", false));
    return [node, ...children.filter((child) => child.mount === mount).flatMap(inodesBelow)];
  }

  const files: ImmediateFiles = {
    read,
    write,
    rename,
    makeDirBeneath,
    readText: (path, options) => decodeText(read(path, options)),
    touch(path, options) {
      if (files.stat(path)?.kind !== "file") write(path, "", options);
    },
    writeAtomic(path, data, { mode = 0o600 } = {}) {
      const place = tree.locate(path, "open", false);
      requireUnmounted(place, "rename");
      if (place.node?.kind === "directory") throw errnoError("EISDIR", "rename", path);
      tree.link(place, Object.assign(tree.newInode("file", mode, place.parent), { data: Buffer.from(data) }));
    },
    makeDir(path, options) {
      if (files.stat(path)?.kind === "file") throw errnoError("EEXIST", "mkdir", path);
      makeDirBeneath("/", path, options);
    },
    list(path) {
      const { node } = tree.find(path, "scandir");
      if (node.kind !== "directory") throw errnoError("ENOTDIR", "scandir", path);
      return [...node.children].map(([name, { kind }]) => ({ name, kind })).sort((a, b) => (a.name < b.name ? -1 : 1));
    },
    stat: (path) => unlessAbsent(() => infoOf(tree.find(path, "stat").node)),
    lstat: (path) => unlessAbsent(() => infoOf(tree.find(path, "lstat", false).node)),
    symlink(target, path) {
      create(tree.locate(path, "symlink", false), "symlink", 0o777, "symlink").data = Buffer.from(target);
    },
    readLink(path) {
      const { node } = tree.find(path, "readlink", false);
      if (node.kind !== "symlink") throw errnoError("EINVAL", "readlink", path);
      return node.data.toString();
    },
    realPath: (path) => tree.find(path, "realpath").path,
    chmod: (path, mode) => setAccess(tree.find(path, "chmod"), { mode }, "chmod"),
    chown: (path, uid, gid) => setAccess(tree.find(path, "lchown", false), { uid, gid }, "lchown"),
    setTreeAccess(path, decide) {
      const place = tree.find(path, "open", false);
      if (place.node.kind === "symlink") return;
      for (const name of place.node.children.keys()) files.setTreeAccess(`${path}/${name}`, decide);
      setAccess(place, decide(infoOf(place.node)), "chmod");
    },
    remove: (path) => remove(path, false),
    removeTree: (path) => remove(path, true),
    open(path) {
      const node = regularFile(path);
      return {
        read: async (position, length) => Buffer.from(node.data.subarray(position, position + length)),
        stat: async () => infoOf(node),
        close: async () => {},
      };
    },
    openBeneath(root, relativePath) {
      const { path } = tree.find(`${root}/${relativePath}`, "open");
      if (!isBeneath(files.realPath(root), path)) throw leadsOutside(root, relativePath);
      return files.open(path);
    },
    watch(path, onChange) {
      const { watchers } = tree.find(path, "watch").node;
      const own = (name?: string): void => onChange(name);
      watchers.add(own);
      return () => void watchers.delete(own);
    },
    filesystem(path) {
      tree.find(path, "statfs");
      return usage();
    },
    diskUsage(path, { contentOnly } = {}) {
      const top = tree.find(path, "lstat", false);
      const nodes = inodesBelow(top).slice(contentOnly && top.node.kind === "directory" ? 1 : 0);
      return { bytes: nodes.reduce((sum, node) => sum + blocksOf(node) * BLOCK_BYTES, 0), inodes: nodes.length };
    },
    readKernelFiles: (paths) => paths.map((path) => unlessAbsent(() => regularFile(path).data.toString("latin1"))),
    readKernelLinks: (folders) =>
      folders
        .flatMap((folder) => [...(unlessAbsent(() => tree.find(folder, "scandir"))?.node.children.values() ?? [])])
        .filter(({ kind }) => kind === "symlink")
        .map(({ data }) => data.toString()),
  };
  return files;
}
