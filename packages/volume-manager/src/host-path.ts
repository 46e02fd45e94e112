import type { FileKind, Files } from "@kubelet-ts/host";
import { goQuote, type MountSource, type Volume } from "@kubelet-ts/kube-model";
import type { PersistentKind, VolumeKind } from "./volume-kind.ts";

const TYPES = new Map<string, { kind: FileKind; noun: string }>([
  ["DirectoryOrCreate", { kind: "directory", noun: "directory" }],
  ["Directory", { kind: "directory", noun: "directory" }],
  ["FileOrCreate", { kind: "file", noun: "file" }],
  ["File", { kind: "file", noun: "file" }],
  ["Socket", { kind: "socket", noun: "socket file" }],
  ["CharDevice", { kind: "charDevice", noun: "character device" }],
  ["BlockDevice", { kind: "blockDevice", noun: "block device" }],
]);

export function climbs(path: string): boolean {
  return path.split("/").includes("..");
}

async function checkType(files: Files, path: string, type: string): Promise<void> {
  const expected = TYPES.get(type);
  if (!expected) throw new Error(`${goQuote(type)} is not a hostPath type`);
  const found = await files.stat(path);
  if (!found && type === "DirectoryOrCreate") await files.makeDir(path, { mode: 0o755 });
  else if (!found && type === "FileOrCreate") await files.write(path, "", { mode: 0o644 });
  else if (found?.kind !== expected.kind)
    throw new Error(`hostPath type check failed: ${path} is not a ${expected.noun}`);
}

/** The host's files are never given a pod's group or SELinux label. */
async function useHostPath(files: Files, { path, type }: NonNullable<Volume["hostPath"]>): Promise<MountSource> {
  if (climbs(path)) throw new Error(`invalid HostPath \`${path}\`: must not contain '..'`);
  if (type) await checkType(files, path, type);
  return { hostPath: path, readOnly: false, selinuxRelabel: false };
}

export function hostPathKind(files: Files): VolumeKind {
  return ({ name, hostPath }) =>
    hostPath && { followsChanges: false, setUp: async () => ({ name, source: await useHostPath(files, hostPath) }) };
}

export function persistentHostPathKind(files: Files): PersistentKind {
  return ({ hostPath }) =>
    hostPath && (async (_pod, _name, readOnly) => ({ ...(await useHostPath(files, hostPath)), readOnly }));
}
