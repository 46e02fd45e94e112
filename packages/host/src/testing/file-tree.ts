import { posix } from "node:path";
import type { Clock } from "@kubelet-ts/base";
import { segmentsOf } from "../beneath.ts";
import { errnoError } from "../errno.ts";
import type { FileInfo, FileKind, MountEntry } from "../host.ts";

export interface Inode {
  readonly kind: FileKind;
  readonly inode: number;
  readonly device: number;
  mode: number;
  uid: number;
  gid: number;
  mtimeMs: number;
  /** A file's content, or a symlink's target. */
  data: Buffer;
  readonly children: Map<string, Inode>;
  readonly watchers: Set<(name?: string) => void>;
  /** On a cgroup's folder: the controllers of its v1 hierarchy, or `unified`. */
  cgroup?: string;
}

export interface Mount {
  entry: MountEntry;
  readonly root: Inode;
  busy: boolean;
}

/** Where a path leads. Its parent exists, and the last name may not. */
export interface Place {
  readonly path: string;
  readonly name: string;
  readonly parent: Inode;
  readonly node: Inode | undefined;
  readonly mount: Mount;
}

export type Found = Place & { readonly node: Inode };

/** The kernel's side of the fake host: inodes, the mount table, and the walk from a path to an inode. */
export interface FileTree {
  readonly mounts: readonly Mount[];
  attach(...added: Mount[]): void;
  detach(gone: Mount): void;
  /** The inode belongs to a new filesystem unless it has a parent. */
  newInode(kind: FileKind, mode: number, parent?: Inode): Inode;
  locate(path: string, operation: string, followLast?: boolean): Place;
  find(path: string, operation: string, followLast?: boolean): Found;
  /** Puts an inode at a place, or empties the place. */
  link(place: Place, node: Inode | undefined): void;
  changed(place: Place): void;
}

const MAX_SYMLINKS = 40;
const MAX_NAME_BYTES = 255;

export function infoOf({ kind, data, mode, uid, gid, mtimeMs, inode, device }: Inode): FileInfo {
  return { kind, size: data.length, mode, uid, gid, mtimeMs, inode, device };
}

export function requireWritable({ mount, path }: Place, operation: string): void {
  if (mount.entry.options.includes("ro")) throw errnoError("EROFS", operation, path);
}

function tell({ watchers }: Inode, name: string): void {
  for (const watcher of watchers) queueMicrotask(() => watchers.has(watcher) && watcher(name));
}

export function createFileTree(clock: Clock): FileTree {
  let inodes = 0;
  const newInode = (kind: FileKind, mode: number, parent?: Inode): Inode => ({
    kind,
    inode: ++inodes,
    device: parent?.device ?? inodes,
    mode,
    uid: 0,
    gid: parent && parent.mode & 0o2000 ? parent.gid : 0,
    mtimeMs: clock.nowMs(),
    data: Buffer.alloc(0),
    children: new Map(),
    watchers: new Set(),
  });
  const root = newInode("directory", 0o755);
  const entry = { target: "/", source: "/dev/vda", type: "ext4", root: "/", options: ["rw"], shared: true };
  const top: Place = { path: "/", name: "", parent: root, node: root, mount: { entry, root, busy: true } };
  const mounts = [top.mount];
  /** The topmost mount at each target, so that a walk does not search the whole table at each step. */
  const byTarget = new Map<string, Mount>();

  function enter(from: Place, parent: Inode, name: string): Place {
    const path = posix.join(from.path, name);
    const mount = byTarget.get(path);
    const isVisible = mount && mounts.indexOf(mount) > mounts.indexOf(from.mount);
    if (isVisible) return { path, name, parent, node: mount.root, mount };
    return { path, name, parent, node: parent.children.get(name), mount: from.mount };
  }

  function locate(path: string, operation: string, followLast = true): Place {
    const trail: Place[] = [];
    const ahead = segmentsOf(path);
    let symlinks = 0;
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      const here = trail.at(-1) ?? top;
      if (here.node?.kind !== "directory") throw errnoError(here.node ? "ENOTDIR" : "ENOENT", operation, path);
      if (Buffer.byteLength(name) > MAX_NAME_BYTES) throw errnoError("ENAMETOOLONG", operation, path);
      if (name === "..") {
        trail.pop();
        continue;
      }
      const next = enter(here, here.node, name);
      if (next.node?.kind === "symlink" && (followLast || ahead.length > 0)) {
        if (++symlinks > MAX_SYMLINKS) throw errnoError("ELOOP", operation, path);
        const target = next.node.data.toString();
        if (target.startsWith("/")) trail.length = 0;
        ahead.unshift(...segmentsOf(target));
      } else trail.push(next);
    }
    return trail.at(-1) ?? top;
  }

  function changed({ parent, node, name }: Place): void {
    tell(parent, name);
    if (node) tell(node, name);
  }

  return {
    mounts,
    attach(...added) {
      mounts.push(...added);
      for (const mount of added) byTarget.set(mount.entry.target, mount);
    },
    detach(gone) {
      const { target } = gone.entry;
      mounts.splice(mounts.indexOf(gone), 1);
      const below = mounts.findLast((mount) => mount.entry.target === target);
      if (below) byTarget.set(target, below);
      else byTarget.delete(target);
    },
    newInode,
    locate,
    changed,
    find(path, operation, followLast) {
      const { node, ...place } = locate(path, operation, followLast);
      if (!node || path === "") throw errnoError("ENOENT", operation, path);
      return { ...place, node };
    },
    link(place, node) {
      if (node) place.parent.children.set(place.name, node);
      else place.parent.children.delete(place.name);
      place.parent.mtimeMs = clock.nowMs();
      changed(place);
    },
  };
}
