import { posix } from "node:path";
import type { MountEntry } from "@kubelet-ts/host";
import type { PodUid } from "@kubelet-ts/kube-model";
import { allEnded } from "./all-ended.ts";
import { DEVICES_FOLDER, unpinDevices } from "./block.ts";
import { foldersIn, listIfPresent, removeEmptyFolders, unmountIfMounted, type Disk } from "./disk.ts";
import { forgetLocalDevice } from "./local.ts";
import { SUB_PATHS_FOLDER } from "./sub-path.ts";
import { PLUGINS } from "./volume-kind.ts";

/** The plugins whose files live and die with the pod. Any other folder may hold somebody's data. */
const DISPOSABLE: readonly string[] = [
  PLUGINS.emptyDir,
  PLUGINS.configMap,
  PLUGINS.secret,
  PLUGINS.downwardApi,
  PLUGINS.projected,
];

/** Where the Go kubelet's in-tree plugins mount a disk once, to bind it from there into each pod's folder. */
const NODE_WIDE_MOUNT = /\/plugins\/kubernetes\.io\/(iscsi|fc|flexvolume|local-volume)\//;

/**
 * A bind mount is a peer of its source, so unmounting something inside one would unmount the host's original too.
 * The bind mount stays busy until the owner of the inner mount removes it.
 */
function isInsideBindMount(relativePath: string): boolean {
  const [top, plugin, ...rest] = relativePath.split("/");
  return top === SUB_PATHS_FOLDER ? rest.length > 2 : plugin === PLUGINS.local && rest.length > 1;
}

/** The node-wide mounts of disks that no other pod uses. Left mounted, such a disk would be detached while in use. */
function lastUsedBy(table: readonly MountEntry[], podDir: string): MountEntry[] {
  return table.filter(({ target, source, root }) => {
    if (!NODE_WIDE_MOUNT.test(target)) return false;
    const binds = table
      .filter((other) => other.source === source && other.root === root)
      .filter((other) => other.target.startsWith(`${posix.dirname(podDir)}/`));
    return binds.length > 0 && binds.every((bind) => bind.target.startsWith(`${podDir}/`));
  });
}

/** Leaves the CSI volumes, which are their drivers' to unmount, unless it is told otherwise. Says whether it left any. */
async function unmountAll(
  { mounts, foreign }: Disk,
  podDir: string,
  withCsi: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const table = await mounts.list();
  // These go first, since only the pod's own mounts lead to them.
  for (const { target } of lastUsedBy(table, podDir)) await unmountIfMounted(foreign, target, signal);
  const targets = table
    .map(({ target }) => target)
    .filter((target) => target.startsWith(`${podDir}/volumes/`) || target.startsWith(`${podDir}/${SUB_PATHS_FOLDER}/`))
    .filter((target) => !isInsideBindMount(posix.relative(podDir, target)));
  const isLeft = (target: string): boolean => !withCsi && target.startsWith(`${podDir}/volumes/${PLUGINS.csi}/`);
  const failures: unknown[] = [];
  for (const target of targets.filter((each) => !isLeft(each)).toReversed())
    await unmountIfMounted(foreign, target, signal).catch((error: unknown) => failures.push(error));
  if (failures.length > 0) throw failures[0];
  return targets.some(isLeft);
}

async function removeDevices(disk: Disk, uid: PodUid, signal: AbortSignal): Promise<void> {
  const { files, layout } = disk;
  const folder = `${layout.podDir(uid)}/${DEVICES_FOLDER}`;
  await unpinDevices(disk, uid, signal);
  for (const plugin of (await foldersIn(files, folder)).filter((each) => each !== PLUGINS.csi)) {
    for (const { name, kind } of await files.list(`${folder}/${plugin}`)) {
      if (plugin === PLUGINS.local) await forgetLocalDevice(disk, uid, name);
      if (kind === "symlink") await files.remove(`${folder}/${plugin}/${name}`);
    }
  }
}

/**
 * Works from the disk and the mount table alone. `kept` means that files which are not ours to delete remain.
 * `unpublish` is called once nothing of ours holds the pod's CSI volumes.
 */
export async function tearDownVolumes(
  disk: Disk,
  uid: PodUid,
  unpublish: () => Promise<void>,
  signal: AbortSignal,
): Promise<"removed" | "kept"> {
  const { files, layout } = disk;
  const content = await listIfPresent(files, layout.podDir(uid));
  if (content.length === 0) return unpublish().then(() => "removed");
  // The mount table has real paths, and the agent's folder is often a symlink to a larger disk.
  const realDir = await files.realPath(layout.podDir(uid));
  const hasCsiMounts = await unmountAll(disk, realDir, false, signal);
  if (content.some(({ name }) => name === DEVICES_FOLDER)) await removeDevices(disk, uid, signal);
  const disposable = [
    SUB_PATHS_FOLDER,
    `plugins/${PLUGINS.emptyDir}`,
    ...DISPOSABLE.map((plugin) => `volumes/${plugin}`),
  ];
  await allEnded(disposable.map((folder) => files.removeTree(`${realDir}/${folder}`)));
  await unpublish();
  // What is still mounted has no record by which to ask its driver.
  if (hasCsiMounts) await unmountAll(disk, realDir, true, signal);
  return (await removeEmptyFolders(files, `${realDir}/volumes`)) ? "removed" : "kept";
}
