import { isIPv6 } from "node:net";
import type { Pod, Volume } from "@kubelet-ts/kube-model";
import { makeMountPoint, usersOf, type Disk } from "./disk.ts";
import { runProgram } from "./programs.ts";
import {
  checkSharing,
  mountOptionsOf,
  PLUGINS,
  type Attempt,
  type ReadyVolume,
  type Storage,
  type StorageKind,
} from "./volume-kind.ts";

/** An NFS export, which the system's `mount.nfs` mounts once for each pod. Its owners and labels are the server's. */
export function nfsKind(disk: Disk): StorageKind {
  async function mount(
    storage: Storage,
    { server, path, readOnly: isMarked = false }: NonNullable<Volume["nfs"]>,
    pod: Pod,
    { signal, waitingFor }: Attempt,
  ): Promise<ReadyVolume> {
    const { name } = storage;
    // As under the Go kubelet, the claim alone decides for a PersistentVolume.
    const readOnly = storage.claim ? storage.readOnly : isMarked;
    const hostPath = disk.layout.volumeDir(pod.metadata.uid, PLUGINS.nfs, name);
    const users = await usersOf(disk, await makeMountPoint(disk.files, hostPath));
    if (!users.thisPod) {
      checkSharing(storage, users.another);
      const options = [...mountOptionsOf(storage), ...(readOnly ? ["ro"] : [])];
      const source = `${isIPv6(server) ? `[${server}]` : server}:${path}`;
      // `mount` hands the source on to its helper, which would take it for options.
      if (source.startsWith("-")) throw new Error(`${JSON.stringify(server)} is not the name of a server`);
      waitingFor(`the NFS server ${server} to answer`);
      const args = ["-t", "nfs", ...(options.length > 0 ? ["-o", options.join(",")] : []), source, hostPath];
      await runProgram(disk.processes, "mount", args, signal);
    }
    return { name, source: { hostPath, readOnly, selinuxRelabel: false } };
  }

  return (storage, pod, attempt) => storage.source.nfs && mount(storage, storage.source.nfs, pod, attempt);
}
