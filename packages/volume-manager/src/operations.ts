import type { Volume } from "@kubelet-ts/kube-model";
import { PLUGINS, type ReadyVolume } from "./volume-kind.ts";

/** Work on one volume that has ended. */
export interface VolumeOperation {
  /** A `set-up` is one attempt or refresh, and `become-ready` spans every attempt up to the first that succeeded. */
  readonly kind: "set-up" | "become-ready" | "tear-down";
  readonly plugin: string;
  readonly migrated: boolean;
  readonly succeeded: boolean;
  /** A pod's volumes are torn down together, so each is given the time that all took. */
  readonly durationMs: number;
}

export interface VolumeSummary {
  /** Such as `kubernetes.io/secret`, or `kubernetes.io/csi:` and a driver's name. */
  readonly plugin: string;
  /** It is written as an in-tree volume, and a CSI driver stands in. */
  readonly migrated: boolean;
  readonly ready: boolean;
}

const HOST_PATH = "kubernetes.io~host-path";

function folderNameOf(spec: Volume, ready: ReadyVolume | undefined): string {
  const inline = [
    spec.emptyDir && PLUGINS.emptyDir,
    spec.configMap && PLUGINS.configMap,
    spec.secret && PLUGINS.secret,
    spec.downwardAPI && PLUGINS.downwardApi,
    spec.projected && PLUGINS.projected,
    spec.hostPath && HOST_PATH,
  ].find(Boolean);
  if (inline) return inline;
  // Only the set-up finds out what is behind a claim.
  if (!ready) return "N/A";
  return /\/volume(?:s|Devices)\/(kubernetes\.io~[a-z-]+)\//.exec(ready.source.hostPath)?.[1] ?? HOST_PATH;
}

export function pluginOf(spec: Volume, ready: ReadyVolume | undefined): Omit<VolumeSummary, "ready"> {
  const plugin = folderNameOf(spec, ready).replace("~", "/");
  return ready?.csi
    ? { plugin: `${plugin}:${ready.csi.driver}`, migrated: ready.csi.migrated }
    : { plugin, migrated: false };
}
