import type { Volume } from "@kubelet-ts/kube-model";
import { PLUGINS, type ReadyVolume } from "./volume-kind.ts";

/** Work on one volume that has ended. */
export interface VolumeOperation {
  /** A `set-up` is one attempt or refresh, and `become-ready` spans every attempt up to the first that succeeded. */
  readonly kind: "set-up" | "become-ready" | "tear-down";
  readonly plugin: string;
  readonly succeeded: boolean;
  /** A pod's volumes are torn down together, so each is given the time that all took. */
  readonly durationMs: number;
}

export interface VolumeSummary {
  /** Such as `kubernetes.io/secret`. */
  readonly plugin: string;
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
  return /\/volumes\/(kubernetes\.io~[a-z-]+)\//.exec(ready.source.hostPath)?.[1] ?? HOST_PATH;
}

export function pluginOf(spec: Volume, ready: ReadyVolume | undefined): string {
  return folderNameOf(spec, ready).replace("~", "/");
}
