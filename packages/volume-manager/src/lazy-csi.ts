import type { Tasks } from "@kubelet-ts/base";
import type { PodUid } from "@kubelet-ts/kube-model";
import type { PluginHandler } from "@kubelet-ts/plugins";
import type { CsiOptions, SharedParts } from "./csi/context.ts";
import type { Csi } from "./csi/csi.ts";
import { isMigrated } from "./migrated-types.ts";
import type { StorageKind } from "./volume-kind.ts";

/** Stands for the CSI code, and loads it when a driver registers, or a pod or the disk has a volume of one. */
export interface LazyCsi {
  readonly kind: StorageKind;
  readonly register: PluginHandler;
  /** Takes over the volumes that an earlier agent left, if there can be any. */
  resume(isInAPod: boolean): Promise<void>;
  unpublish(uid: PodUid, signal: AbortSignal): Promise<void>;
  forget(uid: PodUid): Promise<void>;
}

export function createLazyCsi(options: CsiOptions | undefined, parts: SharedParts, tasks: Tasks): LazyCsi {
  const { files, layout } = parts.disk;
  let loading: Promise<Csi> | undefined;

  async function start(): Promise<Csi> {
    if (!options) throw new Error("a CSI volume needs an API server, and there is none");
    const csi = await (await options.load()).createCsi({ ...options, ...parts });
    tasks.spawn(csi.run);
    return csi;
  }

  function load(): Promise<Csi> {
    return (loading ??= start().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
  }

  return {
    kind: (storage, pod, attempt) =>
      storage.source.csi || isMigrated(storage.source)
        ? load().then((csi) => csi.setUp(storage, pod, attempt))
        : undefined,
    register: async (plugin, signal) => (await load()).register(plugin, signal),
    async resume(isInAPod) {
      if (options && (isInAPod || (await files.stat(`${layout.rootDir}/plugins/kubernetes.io/csi`)))) await load();
    },
    unpublish: async (uid, signal) => (await loading)?.unpublish(uid, signal),
    forget: async (uid) => (await loading)?.forget(uid),
  };
}
