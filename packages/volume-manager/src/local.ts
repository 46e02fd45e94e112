import { posix } from "node:path";
import type { Host } from "@kubelet-ts/host";
import { goQuote, podReference, type EventRecorder, type Layout, type Pod } from "@kubelet-ts/kube-model";
import { grantToGroup } from "./fs-group.ts";
import { climbs } from "./host-path.ts";
import { PLUGINS, type PersistentKind } from "./volume-kind.ts";

/** A local PersistentVolume: a folder of the node, bound into the folder of each pod that claims it. */
export function localKind({ files, mounts }: Host, layout: Layout, events: EventRecorder): PersistentKind {
  async function checkFolder(path: string): Promise<void> {
    if (climbs(path)) throw new Error(`invalid path ${goQuote(path)}: must not contain '..'`);
    const found = await files.stat(path);
    if (!found) throw new Error(`path ${goQuote(path)} does not exist`);
    if (found.kind !== "directory")
      throw new Error(`path ${goQuote(path)} is not a directory, and only those are supported`);
  }

  /** Binds the folder unless that is done, and says who was using the volume before. */
  async function bind(source: string, target: string): Promise<"this pod" | "another pod" | "nobody"> {
    await files.makeDir(target, { mode: 0o750 });
    const realTarget = `${await files.realPath(posix.dirname(target))}/${posix.basename(target)}`;
    const suffix = `/volumes/${PLUGINS.local}/${posix.basename(target)}`;
    const users = (await mounts.list()).map((mount) => mount.target).filter((each) => each.endsWith(suffix));
    if (!users.includes(realTarget)) await mounts.bind({ source, target });
    if (users.some((each) => each !== realTarget)) return "another pod";
    return users.length > 0 ? "this pod" : "nobody";
  }

  const warn = (pod: Pod, reason: string, message: string): void =>
    events.record(podReference(pod), "Warning", reason, message);

  return ({ local, mountOptions = [] }) =>
    local &&
    (async (pod, name, claimIsReadOnly, signal) => {
      await checkFolder(local.path);
      const hostPath = layout.volumeDir(pod.metadata.uid, PLUGINS.local, name);
      const formerUser = await bind(local.path, hostPath);
      const readOnly = claimIsReadOnly || mountOptions.includes("ro");
      const ignored = mountOptions.filter((option) => !["ro", "rw", "bind"].includes(option));
      if (ignored.length > 0)
        warn(pod, "UnsupportedMountOption", `Volume ${name} is mounted without ${ignored.join(",")}`);

      const { fsGroup: gid, fsGroupChangePolicy } = pod.spec.securityContext ?? {};
      if (gid !== undefined && formerUser === "another pod") {
        // Changing the group would lock the other pod out.
        const actual = (await files.stat(hostPath))?.gid;
        const message = `The requested fsGroup is ${gid}, but the volume ${name} has GID ${actual}. The volume may not be shareable.`;
        if (actual !== gid) warn(pod, "AlreadyMountedVolume", message);
      } else if (gid !== undefined && !readOnly) {
        const onlyOnRootMismatch = formerUser === "this pod" || fsGroupChangePolicy === "OnRootMismatch";
        await grantToGroup(files, hostPath, { gid, writable: true, onlyOnRootMismatch }, signal);
      }
      return { hostPath, readOnly, selinuxRelabel: true };
    });
}
