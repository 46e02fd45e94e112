import { isDeepStrictEqual } from "node:util";
import type { Files } from "@kubelet-ts/host";
import type { PodUid, QosClass, ResourceList } from "@kubelet-ts/kube-model";
import type { CgroupDriver, CgroupLimits, CgroupName } from "./driver.ts";
import { limitsOfAllPods, limitsOfQosClass } from "./limits.ts";
import { classCgroup, podCgroup, podUidsAmong } from "./names.ts";

interface UpperLevelsOptions {
  driver: CgroupDriver;
  files: Files;
  root: CgroupName;
  capacity: () => ResourceList;
  reservations: readonly ResourceList[];
  /** Undefined for a pod that has not been seen since the agent started. */
  millicoresOf: (uid: PodUid) => bigint | undefined;
}

/** Each thread takes a PID, so the lower of the kernel's two limits binds. */
async function readPidCapacity(files: Files): Promise<ResourceList> {
  const readLimit = async (path: string): Promise<number> =>
    (await files.stat(path)) ? Number(await files.readText(path)) : Infinity;
  const limits = await Promise.all(["/proc/sys/kernel/pid_max", "/proc/sys/kernel/threads-max"].map(readLimit));
  const lowest = Math.min(...limits);
  return Number.isFinite(lowest) ? { pid: String(lowest) } : {};
}

/** Gives the function that brings `kubepods` and the QoS levels up to date. It writes only what changed. */
export function createUpperLevels(options: UpperLevelsOptions): () => Promise<void> {
  const { driver, files, root, capacity, reservations, millicoresOf } = options;
  const applied = new Map<QosClass, CgroupLimits>();
  let pidCapacity: ResourceList | undefined;

  async function apply(qos: QosClass, limits: CgroupLimits): Promise<void> {
    if (isDeepStrictEqual(applied.get(qos), limits)) return;
    applied.delete(qos);
    await driver.apply(classCgroup(root, qos), limits);
    applied.set(qos, limits);
  }

  /** A pod from before a restart counts by its cgroup, so that the class keeps its weight until its pods are known. */
  async function burstableMillicores(): Promise<bigint> {
    const fromShares = async (uid: PodUid): Promise<bigint> =>
      (((await driver.read(podCgroup(root, "Burstable", uid)))?.cpuShares ?? 0n) * 1000n + 1023n) / 1024n;
    const uids = podUidsAmong(await driver.children(classCgroup(root, "Burstable")));
    const requests = await Promise.all(uids.map(async (uid) => millicoresOf(uid) ?? fromShares(uid)));
    return requests.reduce((sum, millicores) => sum + millicores, 0n);
  }

  return async () => {
    pidCapacity ??= await readPidCapacity(files);
    const machine = { ...pidCapacity, ...capacity() };
    await apply("Guaranteed", limitsOfAllPods(machine, reservations));
    await apply("BestEffort", limitsOfQosClass(0n, machine));
    await apply("Burstable", limitsOfQosClass(await burstableMillicores(), machine));
  };
}
