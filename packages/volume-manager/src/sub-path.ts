import { posix } from "node:path";
import { codeOf, KubeletError, type Logger } from "@kubelet-ts/base";
import type { FileInfo, Files, Foreign } from "@kubelet-ts/host";
import { climbs, goQuote, type Container, type VolumeMount } from "@kubelet-ts/kube-model";
import { unmountIfMounted } from "./disk.ts";
import type { ReadyVolume } from "./volume-kind.ts";

export const SUB_PATHS_FOLDER = "volume-subpaths";

interface SubPathRequest {
  readonly podDir: string;
  readonly volume: ReadyVolume;
  readonly container: Container;
  readonly mount: VolumeMount;
  readonly subPath: string;
}

function refusal(message: string): Error {
  return new KubeletError("INVALID_SUB_PATH", message);
}

function targetOf({ podDir, volume, container, mount }: SubPathRequest): string {
  const index = container.volumeMounts?.findIndex(({ mountPath }) => mountPath === mount.mountPath) ?? -1;
  const names = [volume.name, container.name];
  if (index < 0 || names.some((name) => !/^[^./][^/]*$/.test(name))) {
    throw refusal(`container ${goQuote(container.name)} cannot mount ${goQuote(volume.name)} at ${mount.mountPath}`);
  }
  return posix.join(podDir, SUB_PATHS_FOLDER, ...names, String(index));
}

/** A bind mount of a file that an NFS server has since replaced cannot even be looked at. */
function lookAtBind(foreign: Foreign, target: string, signal: AbortSignal): Promise<FileInfo | "stale" | undefined> {
  return foreign.stat(target, signal).catch((error: unknown) => {
    if (codeOf(error) !== "ESTALE") throw error;
    return "stale" as const;
  });
}

/**
 * Gives a path that shows a part of a volume. The pod's other containers can swap any name in the volume for a symlink
 * at any moment, so the runtime is not given that name but a bind mount, out of their reach, of the file that was checked.
 */
export async function bindSubPath(
  { files, foreign, logger }: { files: Files; foreign: Foreign; logger: Logger },
  request: SubPathRequest,
  signal: AbortSignal,
): Promise<string> {
  const { subPath, mount, container, volume } = request;
  if (posix.isAbsolute(subPath)) throw refusal(`error SubPath \`${subPath}\` must not be an absolute path`);
  if (climbs(subPath)) throw refusal(`unable to provision SubPath \`${subPath}\`: must not contain '..'`);
  const root = volume.source.hostPath;
  const target = targetOf(request);

  try {
    const [wanted, bound] = await Promise.all([
      foreign.stat(`${root}/${subPath}`, signal),
      lookAtBind(foreign, target, signal),
    ]);
    if (wanted && bound !== "stale" && wanted.inode === bound?.inode && wanted.device === bound.device) return target;
    if (!wanted)
      await foreign.makeDirBeneath(root, subPath, { mode: (await foreign.stat(root, signal))?.mode }, signal);
    if (bound) {
      await unmountIfMounted(foreign, target, signal);
      await files.remove(target);
    }
    await files.makeDir(posix.dirname(target), { mode: 0o750 });
    await foreign.bindBeneath({ root, relativePath: subPath, target }, signal);
    return target;
  } catch (cause) {
    signal.throwIfAborted();
    // The path, which the cause repeats, may have been expanded from a Secret.
    logger.warn("Failed to bind a subPath", { root, mountPath: mount.mountPath, code: codeOf(cause) });
    // The pod's status shows this. Through a symlink, the system's own answer would tell of the host's files.
    const where = `volumeMount ${goQuote(mount.name)} of container ${goQuote(container.name)}`;
    const isFull = codeOf(cause) === "ENOSPC" || codeOf(cause) === "EROFS";
    throw refusal(`failed to ${isFull ? "create subPath directory" : "prepare subPath"} for ${where}`);
  }
}
