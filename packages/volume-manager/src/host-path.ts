import type { FileKind, Foreign } from "@kubelet-ts/host";
import { climbs, goQuote, type Volume } from "@kubelet-ts/kube-model";
import {
  mountOptionsOf,
  VolumeError,
  type Attempt,
  type ReadyVolume,
  type Storage,
  type StorageKind,
} from "./volume-kind.ts";

const TYPES = new Map<string, { kind: FileKind; noun: string }>([
  ["DirectoryOrCreate", { kind: "directory", noun: "directory" }],
  ["Directory", { kind: "directory", noun: "directory" }],
  ["FileOrCreate", { kind: "file", noun: "file" }],
  ["File", { kind: "file", noun: "file" }],
  ["Socket", { kind: "socket", noun: "socket file" }],
  ["CharDevice", { kind: "charDevice", noun: "character device" }],
  ["BlockDevice", { kind: "blockDevice", noun: "block device" }],
]);

async function checkType(foreign: Foreign, path: string, type: string, signal: AbortSignal): Promise<void> {
  const expected = TYPES.get(type);
  if (!expected) throw new Error(`${goQuote(type)} is not a hostPath type`);
  let found = await foreign.stat(path, signal);
  if (!found && type.endsWith("OrCreate")) {
    // Someone may have made the path since that look. Neither call changes what is there, and its kind is checked.
    if (expected.kind === "directory") await foreign.makeDir(path, { mode: 0o755 }, signal);
    else await foreign.touch(path, { mode: 0o644 }, signal);
    found = await foreign.stat(path, signal);
  }
  if (found?.kind !== expected.kind) throw new Error(`hostPath type check failed: ${path} is not a ${expected.noun}`);
}

/** The host's files are never given a pod's group or SELinux label. */
export function hostPathKind(foreign: Foreign): StorageKind {
  async function use(
    storage: Storage,
    { path, type }: NonNullable<Volume["hostPath"]>,
    { signal, waitingFor }: Attempt,
  ): Promise<ReadyVolume> {
    const { name, readOnly } = storage;
    if (mountOptionsOf(storage).length > 0) {
      const why = "mount options are not supported for this volume type";
      throw new VolumeError(`MountVolume.MountOptionSupport check failed for volume "${name}" : ${why}`);
    }
    if (climbs(path)) throw new Error(`invalid HostPath \`${path}\`: must not contain '..'`);
    waitingFor(`the filesystem of ${path} to answer`);
    if (type) await checkType(foreign, path, type, signal);
    return { name, source: { hostPath: path, readOnly, selinuxRelabel: false } };
  }

  return (storage, _pod, attempt) => storage.source.hostPath && use(storage, storage.source.hostPath, attempt);
}
