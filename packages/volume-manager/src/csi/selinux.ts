import { allContainers, type Pod } from "@kubelet-ts/kube-model";
import type { Disk } from "../disk.ts";
import type { Policy } from "./policies.ts";
import type { CsiVolume } from "./volume.ts";

const USUAL_FILE_LABEL = "system_u:object_r:container_file_t";

/** The user, role and type that the node's policy gives to containers' files. */
async function fileLabel({ files }: Disk): Promise<string[]> {
  const read = (path: string): Promise<string> => files.readText(`/etc/selinux/${path}`).catch(() => "");
  const policy = /^SELINUXTYPE=([\w-]+)/m.exec(await read("config"))?.[1] ?? "targeted";
  const label = /^file\s*=\s*"(.*)"/m.exec(await read(`${policy}/contexts/lxc_contexts`))?.[1] ?? USUAL_FILE_LABEL;
  return label.split(":");
}

/**
 * The label to mount a volume with, which spares the runtime from relabelling each file. A mount has one label, so
 * this is only for a volume that one pod has to itself, and only if that pod's spec settles its level.
 */
export async function mountLabelOf(
  disk: Disk,
  { volume, volumeName, pod, policy }: { volume: CsiVolume; volumeName: string; pod: Pod; policy: Policy },
): Promise<string | undefined> {
  const { seLinuxOptions: common, seLinuxChangePolicy } = pod.spec.securityContext ?? {};
  const isEligible = policy.seLinuxMount && !volume.isBlock && volume.accessModes.join() === "ReadWriteOncePod";
  if (!isEligible || seLinuxChangePolicy === "Recursive" || !(await disk.files.stat("/sys/fs/selinux/enforce")))
    return undefined;
  const [user, role, type] = await fileLabel(disk);
  const labels = allContainers(pod)
    .filter(({ volumeMounts }) => volumeMounts?.some(({ name }) => name === volumeName))
    .map(({ securityContext }) => securityContext?.seLinuxOptions ?? common)
    .flatMap((options) => (options?.level ? [[options.user || user, role, type, options.level].join(":")] : []));
  const [label, another] = new Set(labels);
  if (another)
    throw new Error(
      `volume ${volumeName} is used with two different SELinux contexts in the same pod: "${label}", "${another}"`,
    );
  // It is quoted in a list of mount options, where more could be smuggled in.
  if (label && !/^[\w:.,-]+$/.test(label)) throw new Error(`${JSON.stringify(label)} is not an SELinux label`);
  return label;
}

/** Whether the filesystem at a pod's mount keeps a label for each file. */
export async function keepsLabels({ mounts }: Disk, target: string): Promise<boolean> {
  const suffix = target.split("/").slice(-5).join("/");
  return (
    (await mounts.list()).findLast((mount) => mount.target.endsWith(suffix))?.options.includes("seclabel") ?? false
  );
}
