import type { Cancel } from "@kubelet-ts/base";
import type { Pod, PodUid } from "@kubelet-ts/kube-model";
import { deviceLinkOf, DEVICES_FOLDER } from "./block.ts";
import { foldersIn, listIfPresent, type Disk } from "./disk.ts";
import type { VolumesInUse } from "./in-use.ts";
import { PLUGINS, termsOf, type ReadyVolume, type Storage } from "./volume-kind.ts";

/** The volumes that the Go kubelet set up with a plugin that we lack, such as `iscsi`. They last as long as their pods. */
export interface Adoption {
  /** Looks through every pod's folder, and says whether any has a CSI volume. */
  takeStock(): Promise<{ hasCsi: boolean }>;
  /** Gives the volume if it is still mounted for this pod. */
  adopt(storage: Storage, pod: Pod): Promise<ReadyVolume | undefined>;
  /** The pod's volumes have been torn down. */
  forget(uid: PodUid): void;
}

interface Found {
  readonly plugin: string;
  readonly name: string;
  stopKeeping: Cancel;
}

/** What the Go kubelet calls the volume in `volumesInUse`, after the plugin's name. */
function idOf({ name, source: { iscsi, fc } }: Storage): string {
  if (iscsi) return `${iscsi.targetPortal}:${iscsi.iqn}:${iscsi.lun}`;
  if (fc) return fc.targetWWNs?.length ? `[${fc.targetWWNs.join(" ")}]:${fc.lun}` : `[${fc.wwids?.join(" ")}]`;
  return name;
}

export function createAdoption({ files, mounts, layout }: Disk, inUse: VolumesInUse): Adoption {
  const byPod = new Map<PodUid, Found[]>();
  const prefixOf = (plugin: string): string => `${plugin.replaceAll("~", "/")}/`;

  async function look(uid: PodUid): Promise<boolean> {
    const foreign: Omit<Found, "stopKeeping">[] = [];
    let hasCsi = false;
    for (const folder of ["volumes", DEVICES_FOLDER].map((each) => `${layout.podDir(uid)}/${each}`)) {
      for (const plugin of await foldersIn(files, folder)) {
        hasCsi ||= plugin === PLUGINS.csi;
        if (Object.values<string>(PLUGINS).includes(plugin)) continue;
        for (const { name } of await listIfPresent(files, `${folder}/${plugin}`)) foreign.push({ plugin, name });
      }
    }
    // A look that is repeated after another pod's has failed finds nothing new.
    if (foreign.length === 0 || byPod.has(uid)) return hasCsi;
    // Until the pod's spec says which volume this is, it may be any of its plugin's.
    const keepAllOf = (plugin: string): Cancel => inUse.keep((listed) => listed.startsWith(prefixOf(plugin)));
    byPod.set(
      uid,
      foreign.map((each) => ({ ...each, stopKeeping: keepAllOf(each.plugin) })),
    );
    return hasCsi;
  }

  async function isMounted(uid: PodUid, { plugin, name }: Found): Promise<boolean> {
    const suffix = `/${uid}/volumes/${plugin}/${name}`;
    return (await mounts.list()).some(({ target }) => target.endsWith(suffix));
  }

  /** A link outlives a reboot, after which it may lead to another disk. The pin does not. */
  async function isPinned(uid: PodUid): Promise<boolean> {
    return (await mounts.list()).some(
      ({ target }) => target.includes(`/${DEVICES_FOLDER}/`) && target.endsWith(`/${uid}`),
    );
  }

  return {
    async takeStock() {
      const withCsi = await Promise.all((await foldersIn(files, layout.podsDir)).map(look));
      return { hasCsi: withCsi.includes(true) };
    },
    async adopt(storage, { metadata: { uid } }) {
      const { name, source } = storage;
      const found = byPod.get(uid)?.find((each) => each.name === name);
      const isDevice = termsOf(storage).volumeMode === "Block";
      if (!found || !(await (isDevice ? isPinned(uid) : isMounted(uid, found)))) return undefined;
      const stopGuessing = found.stopKeeping;
      found.stopKeeping = inUse.keep((listed) => listed === `${prefixOf(found.plugin)}${idOf(storage)}`);
      stopGuessing();
      const hostPath = isDevice
        ? deviceLinkOf(layout, uid, found.plugin, name)
        : layout.volumeDir(uid, found.plugin, name);
      const readOnly = storage.claim ? storage.readOnly : (source.iscsi ?? source.fc ?? source.flexVolume)?.readOnly;
      return { name, isDevice, source: { hostPath, readOnly: readOnly ?? false, selinuxRelabel: !readOnly } };
    },
    forget(uid) {
      for (const { stopKeeping } of byPod.get(uid) ?? []) stopKeeping();
      byPod.delete(uid);
    },
  };
}
