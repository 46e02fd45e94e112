import { codeOf } from "@kubelet-ts/base";
import type { FileKind } from "@kubelet-ts/host";
import { climbs, goQuote, podReference, type EventRecorder, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import { deviceLinkOf, DEVICES_FOLDER, linkDevice, pinDevice } from "./block.ts";
import { listIfPresent, makeMountPoint, usersOf, type Disk } from "./disk.ts";
import { applyFsGroup } from "./fs-group.ts";
import { createTurns } from "./turns.ts";
import {
  checkSharing,
  mountOptionsOf,
  PLUGINS,
  termsOf,
  type Attempt,
  type ReadyVolume,
  type Storage,
  type StorageKind,
} from "./volume-kind.ts";

const pinsOf = ({ layout }: Disk, name: string): string =>
  `${layout.rootDir}/plugins/${PLUGINS.local}/${DEVICES_FOLDER}/${name}`;

/** Removes what is left of a pod's pin of a local device once that is unmounted, and with the last pin its folder. */
export async function forgetLocalDevice(disk: Disk, uid: PodUid, name: string): Promise<void> {
  await disk.files.remove(`${pinsOf(disk, name)}/${uid}`);
  await disk.files.remove(pinsOf(disk, name)).catch((error: unknown) => {
    if (codeOf(error) !== "ENOTEMPTY") throw error;
  });
}

/** A local PersistentVolume: a folder of the node, bound into the folder of each pod that claims it, or a raw device. */
export function localKind(disk: Disk, events: EventRecorder): StorageKind {
  const { files, foreign, layout } = disk;
  const inTurn = createTurns();

  const warn = (pod: Pod, reason: string, message: string): void =>
    events.record(podReference(pod), "Warning", reason, message);

  async function check(path: string, kind: FileKind, noun: string, signal: AbortSignal): Promise<void> {
    if (climbs(path)) throw new Error(`invalid path ${goQuote(path)}: must not contain '..'`);
    const found = await foreign.stat(path, signal);
    if (!found) throw new Error(`path ${goQuote(path)} does not exist`);
    if (found.kind !== kind) throw new Error(`path ${goQuote(path)} is not ${noun}`);
  }

  async function mapDevice(storage: Storage, path: string, pod: Pod, { signal }: Attempt): Promise<ReadyVolume> {
    const { name, readOnly } = storage;
    const { uid } = pod.metadata;
    await check(path, "blockDevice", "a block device", signal);
    const users = (await listIfPresent(files, pinsOf(disk, name))).map((pin) => pin.name);
    checkSharing(storage, users.length > 0 && !users.includes(uid));
    const device = await foreign.realPath(path, signal);
    const hostPath = deviceLinkOf(layout, uid, PLUGINS.local, name);
    // The link comes first, since it is what tells a tear-down to look for the pin.
    await linkDevice(disk, device, hostPath);
    await pinDevice(disk, device, `${pinsOf(disk, name)}/${uid}`, signal);
    return { name, isDevice: true, source: { hostPath, readOnly, selinuxRelabel: false } };
  }

  async function bindFolder(storage: Storage, path: string, pod: Pod, attempt: Attempt): Promise<ReadyVolume> {
    const { name } = storage;
    const { signal } = attempt;
    const mountOptions = mountOptionsOf(storage);
    const hostPath = layout.volumeDir(pod.metadata.uid, PLUGINS.local, name);
    const users = await usersOf(disk, await makeMountPoint(files, hostPath));
    if (!users.thisPod) {
      checkSharing(storage, users.another);
      await check(path, "directory", "a directory: a device is not formatted or mounted here", signal);
      await foreign.bind({ source: path, target: hostPath }, signal);
    }
    const readOnly = storage.readOnly || mountOptions.includes("ro");
    const ignored = mountOptions.filter((option) => !["ro", "rw", "bind"].includes(option));
    if (ignored.length > 0)
      warn(pod, "UnsupportedMountOption", `Volume ${name} is mounted without ${ignored.join(",")}`);

    const gid = pod.spec.securityContext?.fsGroup;
    if (gid !== undefined && users.another) {
      // Changing the group would lock the other pod out.
      const actual = (await foreign.stat(hostPath, signal))?.gid;
      const message = `The requested fsGroup is ${gid}, but the volume ${name} has GID ${actual}. The volume may not be shareable.`;
      if (actual !== gid) warn(pod, "AlreadyMountedVolume", message);
    } else if (!readOnly) {
      await applyFsGroup(foreign, { pod, path: hostPath, wasMounted: users.thisPod }, attempt);
    }
    return { name, source: { hostPath, readOnly, selinuxRelabel: true } };
  }

  return (storage, pod, attempt) => {
    const { local, volumeMode } = termsOf(storage);
    if (!local) return undefined;
    attempt.waitingFor(`the filesystem of ${local.path} to answer`);
    const setUp = volumeMode === "Block" ? mapDevice : bindFolder;
    return inTurn(storage.name, attempt.signal, () => setUp(storage, local.path, pod, attempt));
  };
}
