import type { Files, Foreign, TreeGroup } from "@kubelet-ts/host";
import type { Pod } from "@kubelet-ts/kube-model";
import type { Attempt } from "./volume-kind.ts";

const SET_GID = 0o2000;

function groupOf(gid: number, writable: boolean): TreeGroup {
  const fileBits = writable ? 0o660 : 0o440;
  return { gid, fileBits, folderBits: fileBits | SET_GID | 0o110 };
}

/** Opens a tree that the agent made to a pod's `fsGroup`. */
export function grantToGroup(
  files: Files,
  path: string,
  { gid, writable }: { gid: number; writable: boolean },
  signal: AbortSignal,
): Promise<void> {
  const { fileBits, folderBits } = groupOf(gid, writable);
  return files.setTreeAccess(path, ({ kind, mode }) => {
    signal.throwIfAborted();
    return { gid, mode: mode | (kind === "directory" ? folderBits : fileBits) };
  });
}

/**
 * Opens a persistent volume to a pod's `fsGroup`, if it has one. A tree whose root is right is trusted if the pod says so,
 * or had the volume already. The root is changed last, so an interrupted run is never trusted.
 */
export async function applyFsGroup(
  foreign: Foreign,
  { pod, path, wasMounted }: { pod: Pod; path: string; wasMounted: boolean },
  { signal, waitingFor }: Attempt,
): Promise<void> {
  const { fsGroup, fsGroupChangePolicy } = pod.spec.securityContext ?? {};
  if (fsGroup === undefined) return;
  waitingFor("every file to be given the pod's fsGroup, which fsGroupChangePolicy OnRootMismatch can spare");
  const group = groupOf(fsGroup, true);
  const root = wasMounted || fsGroupChangePolicy === "OnRootMismatch" ? await foreign.stat(path, signal) : undefined;
  if (root?.gid === fsGroup && (root.mode & group.folderBits) === group.folderBits) return;
  await foreign.setTreeGroup(path, group, signal);
}
