import type { Access, FileInfo, Files } from "@kubelet-ts/host";

const SET_GID = 0o2000;

export interface GroupGrant {
  readonly gid: number;
  readonly writable: boolean;
  /** Trusts a tree whose root is right. The root is changed last, so an interrupted run is never trusted. */
  readonly onlyOnRootMismatch?: boolean;
}

function accessFor({ gid, writable }: GroupGrant, { kind, mode }: FileInfo): Access {
  const folderBits = kind === "directory" ? SET_GID | 0o110 : 0;
  return { gid, mode: mode | (writable ? 0o660 : 0o440) | folderBits };
}

/** Opens a tree to a pod's `fsGroup`. */
export async function grantToGroup(files: Files, path: string, grant: GroupGrant, signal: AbortSignal): Promise<void> {
  const root = grant.onlyOnRootMismatch ? await files.stat(path) : undefined;
  if (root?.gid === grant.gid && accessFor(grant, root).mode === root.mode) return;
  await files.setTreeAccess(path, (info) => {
    signal.throwIfAborted();
    return accessFor(grant, info);
  });
}
