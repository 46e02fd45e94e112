import { posix } from "node:path";
import { codeOf } from "@kubelet-ts/base";
import type { PodUid } from "@kubelet-ts/kube-model";
import { deviceLinkOf, DEVICES_FOLDER, linkDevice } from "../block.ts";
import { foldersIn, listIfPresent, makeMountPoint, removeEmptyFolders, unmountIfMounted } from "../disk.ts";
import { PLUGINS } from "../volume-kind.ts";
import type { Context } from "./context.ts";
import { attachmentNameOf, sha256, type CsiVolume, type VolumeId } from "./volume.ts";

/*
 * The Go kubelet's layout, so that either kubelet can undo the other's work. CSI is plugins/kubernetes.io/csi.
 *
 *                Filesystem                                    Block
 *   staged at    CSI/DRIVER/SHA256(HANDLE)/globalmount         CSI/volumeDevices/staging/NAME
 *   its record   vol_data.json beside that                     CSI/volumeDevices/NAME/data/vol_data.json
 *   published at pods/UID/volumes/kubernetes.io~csi/NAME/mount CSI/volumeDevices/publish/NAME/UID
 *   its record   vol_data.json beside that                     the pod's link to the device
 *
 * A record is written before the driver is called, and removed once the driver has undone the call. So whatever may
 * have been done has a record, wherever a crash or a timeout falls.
 */

/** A volume that may be staged on this node. */
export interface Stage extends VolumeId {
  readonly path: string;
  readonly recordFile: string;
  /** What is to be removed with it. */
  readonly folders: readonly string[];
  /** The label that it is mounted with. */
  readonly seLinuxLabel?: string;
}

/** A volume that may be published for a pod. */
export interface Publication extends VolumeId {
  readonly uid: PodUid;
  /** On disk. */
  readonly name: string;
  readonly target: string;
  /** What the runtime is given. */
  readonly hostPath: string;
  readonly stage: Stage;
  /** Only a block volume has one. */
  readonly pin?: string;
}

export interface Records {
  publicationOf(volume: CsiVolume, uid: PodUid): Publication;
  writeStage(stage: Stage, volume: CsiVolume): Promise<void>;
  writePublication(publication: Publication, volume: CsiVolume, seLinuxLabel: string | undefined): Promise<void>;
  /** These throw while anything is still mounted there, and leave files that are not records. */
  removeStage(stage: Stage): Promise<void>;
  removePublication(publication: Publication): Promise<void>;
  /** Clears the pod's records that cannot be read, by which no driver can be asked, and unmounts such devices. */
  removeUnreadable(uid: PodUid, signal: AbortSignal): Promise<void>;
  /**
   * For the start, before anything is written: it also removes empty stage folders that have no record. `unreadable` has
   * the pods that may be using a volume whose record cannot be read.
   */
  readAll(): Promise<{ stages: Stage[]; publications: Publication[]; unreadable: Set<PodUid> }>;
}

interface Content extends VolumeId {
  readonly seLinuxLabel?: string;
  readonly isEphemeral: boolean;
}

const RECORD = "vol_data.json";
/** What a crash leaves of a record that was being written. */
const DRAFT = /^\..*\.tmp$/;
const UNTIDY = "Failed to remove the folders of a CSI volume that has no record";
const HASH = /^[\da-f]{64}$/;

export function createRecords({ disk, nodeName, logger }: Context): Records {
  const { files, foreign, layout } = disk;
  const root = `${layout.rootDir}/plugins/kubernetes.io/csi`;
  const devices = `${root}/${DEVICES_FOLDER}`;
  const volumesOf = (uid: PodUid): string => `${layout.podDir(uid)}/volumes/${PLUGINS.csi}`;
  const linksOf = (uid: PodUid): string => `${layout.podDir(uid)}/${DEVICES_FOLDER}/${PLUGINS.csi}`;

  function filesystemStage({ driver, handle }: VolumeId): Stage {
    const folder = `${root}/${driver}/${sha256(handle)}`;
    return { driver, handle, path: `${folder}/globalmount`, recordFile: `${folder}/${RECORD}`, folders: [folder] };
  }

  function blockStage({ driver, handle }: VolumeId, name: string): Stage {
    const [path, folder] = [`${devices}/staging/${name}`, `${devices}/${name}`];
    return {
      driver,
      handle,
      path,
      recordFile: `${folder}/data/${RECORD}`,
      folders: [`${devices}/publish/${name}`, folder],
    };
  }

  function filesystemPublication({ driver, handle }: VolumeId, uid: PodUid, name: string): Publication {
    const target = `${layout.volumeDir(uid, PLUGINS.csi, name)}/mount`;
    return { driver, handle, uid, name, target, hostPath: target, stage: filesystemStage({ driver, handle }) };
  }

  function blockPublication({ driver, handle }: VolumeId, uid: PodUid, name: string): Publication {
    const hostPath = deviceLinkOf(layout, uid, PLUGINS.csi, name);
    const [target, pin] = [`${devices}/publish/${name}/${uid}`, `${devices}/${name}/dev/${uid}`];
    return { driver, handle, uid, name, target, hostPath, pin, stage: blockStage({ driver, handle }, name) };
  }

  async function write(path: string, fields: Readonly<Record<string, string | undefined>>): Promise<void> {
    await files.makeDir(posix.dirname(path), { mode: 0o750 });
    await files.writeAtomic(path, `${JSON.stringify(fields, Object.keys(fields).toSorted())}\n`, { mode: 0o644 });
  }

  async function read(path: string): Promise<Content | undefined> {
    try {
      const fields = JSON.parse(await files.readText(path)) as Record<string, unknown>;
      const { driverName: driver, volumeHandle: handle, seLinuxMountContext: label } = fields;
      const seLinuxLabel = typeof label === "string" && label ? label : undefined;
      if (typeof driver === "string" && /^\w[\w.-]*$/.test(driver) && typeof handle === "string" && handle)
        return { driver, handle, seLinuxLabel, isEphemeral: fields["volumeLifecycleMode"] === "Ephemeral" };
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
    }
    logger.warn("The record of a CSI volume is damaged", { path });
    return undefined;
  }

  async function removeRecordIn(folder: string): Promise<void> {
    for (const { name, kind } of await listIfPresent(files, folder))
      if (kind === "file" && (name === RECORD || DRAFT.test(name))) await files.remove(`${folder}/${name}`);
  }

  async function removeIfEmpty(path: string): Promise<void> {
    if (!(await removeEmptyFolders(files, path))) logger.warn("Left files that a CSI driver did not remove", { path });
  }

  const nameOf = (volume: CsiVolume): Record<string, string> => ({
    driverName: volume.driver,
    volumeHandle: volume.handle,
  });
  const useOf = (volume: CsiVolume): Record<string, string> => ({
    ...nameOf(volume),
    specVolID: volume.name,
    nodeName,
    attachmentID: attachmentNameOf(volume, nodeName),
  });

  /** A crash before a stage's record is written, or after it is removed, leaves folders that nothing else names. */
  async function removeIfUnrecorded(parent: string, name: string): Promise<void> {
    const isBlock = parent === DEVICES_FOLDER;
    if (isBlock ? name === "staging" || name === "publish" : !HASH.test(name)) return;
    const folder = `${root}/${parent}/${name}`;
    const recordFolder = isBlock ? `${folder}/data` : folder;
    if (!(await listIfPresent(files, recordFolder)).every((entry) => DRAFT.test(entry.name))) return;
    await removeRecordIn(recordFolder);
    if (isBlock) await removeEmptyFolders(files, `${devices}/publish/${name}`);
    await removeEmptyFolders(files, folder);
  }

  async function readStages(): Promise<Stage[]> {
    const stages: Stage[] = [];
    for (const parent of await foldersIn(files, root)) {
      for (const name of await foldersIn(files, `${root}/${parent}`)) {
        const isBlock = parent === DEVICES_FOLDER;
        const path = `${root}/${parent}/${name}/${isBlock ? "data/" : ""}${RECORD}`;
        const id = await read(path);
        const stage = id && (isBlock ? blockStage(id, name) : filesystemStage(id));
        if (stage?.recordFile === path) stages.push({ ...stage, seLinuxLabel: id?.seLinuxLabel });
        // Tidying must not keep the other volumes from being found.
        else await removeIfUnrecorded(parent, name).catch((error) => logger.error(UNTIDY, error, { path }));
      }
    }
    return stages;
  }

  return {
    publicationOf: (volume, uid) =>
      (volume.isBlock ? blockPublication : filesystemPublication)(volume, uid, volume.name.replaceAll("/", "~")),
    async writeStage({ recordFile, path, seLinuxLabel: seLinuxMountContext }, volume) {
      await write(recordFile, volume.isBlock ? useOf(volume) : { ...nameOf(volume), seLinuxMountContext });
      await makeMountPoint(files, path);
    },
    async writePublication({ target, hostPath, pin }, volume, seLinuxMountContext) {
      const folder = posix.dirname(target);
      if (!pin)
        return write(`${folder}/${RECORD}`, {
          ...useOf(volume),
          volumeLifecycleMode: volume.lifecycle,
          seLinuxMountContext,
        });
      await linkDevice(disk, target, hostPath);
      await files.makeDir(folder, { mode: 0o750 });
    },
    async removeStage({ path, recordFile, folders }) {
      await removeIfEmpty(path);
      await removeRecordIn(posix.dirname(recordFile));
      for (const folder of folders) await removeIfEmpty(folder);
    },
    async removePublication({ target, hostPath, pin }) {
      await removeIfEmpty(target);
      if (pin) for (const path of [pin, hostPath]) await files.remove(path);
      else await removeRecordIn(posix.dirname(target)).then(() => removeEmptyFolders(files, posix.dirname(target)));
    },
    async removeUnreadable(uid, signal) {
      for (const name of await foldersIn(files, volumesOf(uid))) await removeRecordIn(`${volumesOf(uid)}/${name}`);
      for (const { name } of await listIfPresent(files, linksOf(uid)))
        await unmountIfMounted(foreign, `${devices}/publish/${name}/${uid}`, signal);
    },
    async readAll() {
      const publications: Publication[] = [];
      // A stage's own record may be the damaged one, and it must not be detached while it is mounted.
      const implied: Stage[] = [];
      const unreadable = new Set<PodUid>();
      for (const uid of await foldersIn(files, layout.podsDir)) {
        for (const name of await foldersIn(files, volumesOf(uid))) {
          const id = await read(`${volumesOf(uid)}/${name}/${RECORD}`);
          if (id) publications.push(filesystemPublication(id, uid, name));
          else if ((await foldersIn(files, `${volumesOf(uid)}/${name}`)).includes("mount")) unreadable.add(uid);
          if (id && !id.isEphemeral) implied.push({ ...filesystemStage(id), seLinuxLabel: id.seLinuxLabel });
        }
        for (const { name } of await listIfPresent(files, linksOf(uid))) {
          const id = await read(`${devices}/${name}/data/${RECORD}`);
          if (id) publications.push(blockPublication(id, uid, name));
          else unreadable.add(uid);
        }
      }
      return { stages: [...implied, ...(await readStages())], publications, unreadable };
    },
  };
}
