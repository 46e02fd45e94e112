import { mkdir, readFile, realpath, writeFile } from "node:fs/promises";
import type { BindRequest, MountEntry, Mounts } from "../host.ts";
import { parseMountTable } from "../mount-table.ts";
import { ignoring } from "./file-info.ts";
import { callLibc } from "./libc.ts";
import { withPinnedBeneath } from "./pinned.ts";

/** From `<sys/mount.h>`; they are the same on every architecture. */
const FLAGS = {
  readOnly: 0x1,
  noSuid: 0x2,
  noDev: 0x4,
  noExec: 0x8,
  remount: 0x20,
  bind: 0x1000,
  recursive: 0x4000,
  shared: 0x10_0000,
} as const;
const MNT_DETACH = 0x2;
const UMOUNT_NOFOLLOW = 0x8;

type Flag = keyof typeof FLAGS;

function mount(target: string, flags: readonly Flag[], source = "", type = "", data = ""): Promise<void> {
  const bits = flags.reduce((all, flag) => all | FLAGS[flag], 0);
  return callLibc("mount", target, source, target, type, bits, data || null);
}

function unmount(target: string, { detach = false } = {}): Promise<void> {
  return callLibc("umount", target, target, UMOUNT_NOFOLLOW | (detach ? MNT_DETACH : 0));
}

let lastReading: Promise<unknown> = Promise.resolve();
let nextReading: Promise<readonly MountEntry[]> | undefined;

/** A full node's table is long. So callers share a reading, but never one that began before they asked. */
async function list(): Promise<MountEntry[]> {
  nextReading ??= lastReading.then(async () => {
    nextReading = undefined;
    return parseMountTable(await readFile("/proc/self/mountinfo", "utf8"));
  });
  lastReading = nextReading.catch(() => {});
  return [...(await nextReading)];
}

/** The kernel ignores `readOnly` on a new bind mount, and a remount drops every restriction that it does not repeat. */
async function makeReadOnly(target: string): Promise<void> {
  const [realTarget, table] = await Promise.all([realpath(target), list()]);
  const options = table.findLast((entry) => entry.target === realTarget)?.options ?? [];
  const kept = (["noSuid", "noDev", "noExec"] as const).filter((flag) => options.includes(flag.toLowerCase()));
  await mount(target, ["remount", "bind", "readOnly", ...kept]);
}

async function bind({ source, target, recursive, readOnly }: BindRequest): Promise<void> {
  await mount(target, recursive ? ["bind", "recursive"] : ["bind"], source);
  if (!readOnly) return;
  try {
    await makeReadOnly(target);
  } catch (error) {
    await unmount(target, { detach: true });
    throw error;
  }
}

export const systemMounts: Mounts = {
  list,
  bind,
  unmount,
  mount: ({ source, target, type, flags = [], data }) => mount(target, flags, source, type, data),
  bindBeneath: ({ root, relativePath, target }) =>
    withPinnedBeneath(root, relativePath, async ({ path, info }) => {
      const made =
        info.kind === "directory" ? mkdir(target, 0o750) : writeFile(target, "", { flag: "wx", mode: 0o640 });
      await made.catch(ignoring("EEXIST"));
      await bind({ source: path, target });
    }),
  makeShared: (target) => mount(target, ["shared", "recursive"]),
};
