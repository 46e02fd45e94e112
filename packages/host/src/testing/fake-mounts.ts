import { posix } from "node:path";
import { isBeneath, leadsOutside } from "../beneath.ts";
import { errnoError } from "../errno.ts";
import type { BindRequest, MountEntry, MountFlag, Mounts } from "../host.ts";
import { fillCgroup } from "./fake-cgroups.ts";
import type { Immediate, ImmediateFiles } from "./fake-files.ts";
import type { FileTree, Mount } from "./file-tree.ts";

function optionsOf(flags: readonly MountFlag[], data: string): string[] {
  const restrictions = flags.filter((flag) => flag.startsWith("no")).map((flag) => flag.toLowerCase());
  return [flags.includes("readOnly") ? "ro" : "rw", ...restrictions, ...data.split(",").filter(Boolean)];
}

export function mountAt(tree: FileTree, target: string, operation: string): Mount {
  const { mount, path } = tree.find(target, operation, operation !== "umount");
  if (mount.entry.target !== path) throw errnoError("EINVAL", operation, target);
  return mount;
}

export function createFakeMounts(tree: FileTree, files: ImmediateFiles): Immediate<Mounts> {
  const below = (mount: Mount, path = mount.entry.target): Mount[] =>
    tree.mounts.slice(tree.mounts.indexOf(mount) + 1).filter(({ entry }) => isBeneath(path, entry.target));

  function bind({ source, target, recursive, readOnly }: BindRequest): void {
    const from = tree.find(source, "mount");
    const to = tree.find(target, "mount");
    if ((from.node.kind === "directory") !== (to.node.kind === "directory"))
      throw errnoError("ENOTDIR", "mount", target);
    const inner = (recursive ? below(from.mount, from.path) : []).map(({ entry, root }) => ({
      entry: { ...entry, target: posix.join(to.path, posix.relative(from.path, entry.target)) },
      root,
      busy: false,
    }));
    const { entry } = from.mount;
    const copy: MountEntry = {
      ...entry,
      target: to.path,
      root: posix.join(entry.root, posix.relative(entry.target, from.path)),
      options: readOnly ? ["ro", ...entry.options.slice(1)] : entry.options,
    };
    tree.attach({ entry: copy, root: from.node, busy: false }, ...inner);
  }

  return {
    bind,
    list: () => tree.mounts.map(({ entry }) => entry),
    mount({ source, target, type, flags = [], data = "" }) {
      const options = optionsOf(flags, data);
      if (flags.includes("remount")) {
        const mount = mountAt(tree, target, "mount");
        mount.entry = { ...mount.entry, options };
        return;
      }
      const { path, node, mount } = tree.find(target, "mount");
      if (node.kind !== "directory") throw errnoError("ENOTDIR", "mount", target);
      const defaultMode = type === "tmpfs" ? "1777" : "755";
      const root = tree.newInode("directory", Number.parseInt(/\bmode=(\d+)/.exec(data)?.[1] ?? defaultMode, 8));
      if (type.startsWith("cgroup")) fillCgroup(tree, root, type === "cgroup2" ? "unified" : data);
      const entry = { target: path, source, type, root: "/", options, shared: mount.entry.shared };
      tree.attach({ entry, root, busy: false });
    },
    bindBeneath({ root, relativePath, target }) {
      const { path, node } = tree.find(`${root}/${relativePath}`, "open");
      if (!isBeneath(files.realPath(root), path)) throw leadsOutside(root, relativePath);
      if (!files.lstat(target)) {
        if (node.kind === "directory") files.makeDir(target, { mode: 0o750 });
        else files.write(target, "", { mode: 0o640 });
      }
      bind({ source: path, target });
    },
    unmount(target, { detach } = {}) {
      const mount = mountAt(tree, target, "umount");
      const inner = below(mount);
      if (!detach && (mount.busy || inner.length > 0)) throw errnoError("EBUSY", "umount", target);
      for (const gone of [mount, ...inner]) tree.detach(gone);
    },
    makeShared(target) {
      const mount = mountAt(tree, target, "mount");
      for (const each of [mount, ...below(mount)]) each.entry = { ...each.entry, shared: true };
    },
  };
}
