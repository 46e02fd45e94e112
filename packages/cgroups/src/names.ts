import { posix } from "node:path";
import { KubeletError } from "@kubelet-ts/base";
import type { PodUid, QosClass } from "@kubelet-ts/kube-model";
import type { CgroupName } from "./driver.ts";

const POD_PREFIX = "pod";

export const QOS_CLASSES: readonly QosClass[] = ["Guaranteed", "Burstable", "BestEffort"];

/** No path leads above the top of the hierarchy. */
export function segmentsOf(path: string): CgroupName {
  return posix.join("/", path).split("/").filter(Boolean);
}

/** Guaranteed pods sit right under `kubepods`, so theirs is also the cgroup of all pods. */
export function classCgroup(root: CgroupName, qos: QosClass): CgroupName {
  return qos === "Guaranteed" ? [...root, "kubepods"] : [...root, "kubepods", qos.toLowerCase()];
}

export function podCgroup(root: CgroupName, qos: QosClass, uid: PodUid): CgroupName {
  if (!/^[^/\0\n]+$/.test(uid)) throw new KubeletError("UNSAFE_PATH", `${JSON.stringify(uid)} cannot name a cgroup`);
  return [...classCgroup(root, qos), POD_PREFIX + uid];
}

export function podUidsAmong(children: readonly string[]): PodUid[] {
  const pods = children.filter((child) => child.startsWith(POD_PREFIX) && child !== POD_PREFIX);
  return pods.map((child) => child.slice(POD_PREFIX.length));
}
