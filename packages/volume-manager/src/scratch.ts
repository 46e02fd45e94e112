import { posix } from "node:path";
import { codeOf } from "@kubelet-ts/base";
import { bindingLimit, wholeUnits, type Pod, type ResourceList } from "@kubelet-ts/kube-model";
import { allEnded } from "./all-ended.ts";
import type { Disk } from "./disk.ts";
import { grantToGroup } from "./fs-group.ts";
import { PLUGINS } from "./volume-kind.ts";

export type Medium =
  | { readonly kind: "disk" }
  | { readonly kind: "memory"; readonly sizeLimit?: string }
  | { readonly kind: "hugePages"; readonly pageBytes: bigint };

export interface ScratchRequest {
  readonly plugin: string;
  readonly name: string;
  readonly medium: Medium;
}

/** Makes the folder behind an emptyDir, or behind a volume that the agent fills. One that is ready is left alone. */
export type MakeScratch = (pod: Pod, request: ScratchRequest, signal: AbortSignal) => Promise<string>;

export function createScratch({ files, mounts, layout }: Disk, allocatable: () => ResourceList): MakeScratch {
  let knowsNoSwap = true;

  /** What a pod writes to a tmpfs counts as its memory, so more than that could never be used. */
  function sizeOptions(pod: Pod, sizeLimit: string | undefined): string[] {
    const bounds = [sizeLimit, bindingLimit(pod, "memory"), allocatable().memory]
      .map(wholeUnits)
      .filter((bytes) => bytes > 0n);
    return bounds.length > 0 ? [`size=${bounds.reduce((a, b) => (a < b ? a : b))}`] : [];
  }

  /** `noswap` keeps secrets off the disk. Linux has it since 6.4, and only trying tells of a backport. */
  async function mountTmpfs(target: string, options: readonly string[]): Promise<void> {
    const mount = (...extra: string[]): Promise<void> =>
      mounts.mount({ source: "tmpfs", type: "tmpfs", target, data: [...options, ...extra].join(",") });
    if (!knowsNoSwap) return mount();
    try {
      await mount("noswap");
    } catch (error) {
      if (codeOf(error) !== "EINVAL") throw error;
      await mount();
      knowsNoSwap = false;
    }
  }

  function provide(pod: Pod, target: string, medium: Medium): Promise<void> {
    switch (medium.kind) {
      case "disk":
        return files.chmod(target, 0o777);
      case "memory":
        return mountTmpfs(target, sizeOptions(pod, medium.sizeLimit));
      case "hugePages":
        return mounts.mount({
          source: "nodev",
          type: "hugetlbfs",
          target,
          data: `pagesize=${medium.pageBytes},mode=0777`,
        });
    }
  }

  return async (pod, { plugin, name, medium }, signal) => {
    const podDir = layout.podDir(pod.metadata.uid);
    const path = layout.volumeDir(pod.metadata.uid, plugin, name);
    // The Go kubelet's marker. Without it, that agent would reset the folder's mode on taking over.
    const markerDir = `${podDir}/plugins/${PLUGINS.emptyDir}/${plugin === PLUGINS.emptyDir ? "" : "wrapped_"}${name}`;
    const [folder, parent, marker] = await Promise.all(
      [path, posix.dirname(path), `${markerDir}/ready`].map((each) => files.lstat(each)),
    );
    const isMounted = folder !== undefined && folder.device !== parent?.device;
    if (marker && (medium.kind === "disk" ? folder : isMounted)) return path;

    await allEnded([`${podDir}/volumes`, markerDir].map((each) => files.makeDir(each, { mode: 0o750 })));
    // A reboot takes the mount and leaves the marker, which must not vouch for a set-up that is cut short.
    if (marker) await files.remove(`${markerDir}/ready`);
    await files.makeDir(path);
    if (!isMounted) await provide(pod, path, medium);
    const gid = pod.spec.securityContext?.fsGroup;
    if (gid !== undefined) await grantToGroup(files, path, { gid, writable: true }, signal);
    await files.write(`${markerDir}/ready`, "", { mode: 0o644 });
    return path;
  };
}
