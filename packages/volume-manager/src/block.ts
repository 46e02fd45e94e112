import { posix } from "node:path";
import type { Layout, PodUid } from "@kubelet-ts/kube-model";
import { listIfPresent, unmountIfMounted, type Disk } from "./disk.ts";
import { runProgram } from "./programs.ts";

/*
 * A pod's raw block volume, in the Go kubelet's layout:
 *
 *   pods/UID/volumeDevices/PLUGIN/NAME     a symlink to the device, for the runtime
 *   plugins/…/volumeDevices/…/UID          the pin: the device bound on a file, with a loop device on top
 *
 * The loop device holds the real one open. Otherwise the kernel could give its number to another disk while the pod
 * is still allowed to open that number.
 */
export const DEVICES_FOLDER = "volumeDevices";

export function deviceLinkOf(layout: Layout, uid: PodUid, plugin: string, name: string): string {
  return `${layout.podDir(uid)}/${DEVICES_FOLDER}/${plugin}/${posix.basename(layout.volumeDir(uid, plugin, name))}`;
}

export async function linkDevice({ files }: Disk, device: string, link: string): Promise<void> {
  if ((await files.readLink(link).catch(() => undefined)) === device) return;
  await files.makeDir(posix.dirname(link), { mode: 0o750 });
  await files.remove(link);
  await files.symlink(device, link);
}

async function loopsOn({ files }: Disk, pin: string): Promise<string[]> {
  const loops = (await listIfPresent(files, "/sys/block"))
    .map(({ name }) => name)
    .filter((name) => name.startsWith("loop"));
  const backing = await files.readKernelFiles(loops.map((name) => `/sys/block/${name}/loop/backing_file`));
  return loops
    .filter((_, index) => backing[index]?.replace(/( \(deleted\))?\n$/, "") === pin)
    .map((name) => `/dev/${name}`);
}

export async function pinDevice(disk: Disk, device: string, pin: string, signal: AbortSignal): Promise<void> {
  const { files, mounts, foreign, processes } = disk;
  await files.makeDir(posix.dirname(pin), { mode: 0o750 });
  const target = `${await files.realPath(posix.dirname(pin))}/${posix.basename(pin)}`;
  if (!(await mounts.list()).some((mount) => mount.target === target)) {
    await files.touch(target, { mode: 0o750 });
    await foreign.bind({ source: device, target }, signal);
  }
  if ((await loopsOn(disk, target)).length === 0) await runProgram(processes, "losetup", ["-f", target], signal);
}

/** Takes off a pod's pins, whichever plugin made them. What a CSI driver published under a like name is the driver's. */
export async function unpinDevices(disk: Disk, uid: PodUid, signal: AbortSignal): Promise<void> {
  const { files, mounts, foreign, processes, layout } = disk;
  if (!(await files.stat(`${layout.rootDir}/plugins`))) return;
  const plugins = await files.realPath(`${layout.rootDir}/plugins`);
  const pins = (await mounts.list())
    .map(({ target }) => target)
    .filter((target) => target.startsWith(`${plugins}/kubernetes.io`) && target.endsWith(`/${uid}`))
    .filter((target) => target.includes(`/${DEVICES_FOLDER}/`) && !target.includes(`/csi/${DEVICES_FOLDER}/publish/`));
  for (const pin of pins) {
    for (const loop of await loopsOn(disk, pin)) await runProgram(processes, "losetup", ["-d", loop], signal);
    await unmountIfMounted(foreign, pin, signal);
    await files.remove(pin);
  }
}
