import { isDeepStrictEqual } from "node:util";
import { codeOf, messageOf } from "@kubelet-ts/base";
import type { PodUid, QosClass } from "@kubelet-ts/kube-model";
import type { Context } from "./context.ts";
import type { CgroupDriver, CgroupLimits } from "./driver.ts";
import { limitsOfLevels, type Requests } from "./limits.ts";
import type { Machine } from "./machine.ts";
import { classCgroup, podCgroup, podUidsAmong, QOS_CLASSES, segmentsOf } from "./names.ts";

/**
 * Gives the function that brings `kubepods` and the QoS levels up to date, and repairs what others did to them. It
 * writes only to a level that needs it. `requestsOf` knows only the pods that were seen since the agent started.
 */
export function createUpperLevels(
  context: Context,
  machine: Machine,
  driver: CgroupDriver,
  requestsOf: (uid: PodUid) => Requests | undefined,
): () => Promise<void> {
  const { logger, announce, memoryQos, qosReservedPercent } = context;
  const root = segmentsOf(context.cgroupRoot);
  const applied = new Map<QosClass, { limits: CgroupLimits; fingerprint: string }>();
  let isAnnounced = false;

  /** Gives false if more memory is in use than the limit, which under v1 the kernel then refuses. */
  async function apply(qos: QosClass, limits: CgroupLimits): Promise<boolean> {
    const name = classCgroup(root, qos);
    const cgroup = driver.pathOf(name);
    const last = applied.get(qos);
    const isIntact = last && last.fingerprint === (await driver.fingerprint(name, last.limits));
    if (isIntact && isDeepStrictEqual(last.limits, limits)) return true;
    if (last && !isIntact) logger.warn("Restoring a cgroup that something else changed or removed", { cgroup });
    applied.delete(qos);
    try {
      await driver.create(name, limits);
    } catch (error) {
      const used = await driver.memoryInUse(name);
      if (codeOf(error) !== "EBUSY" || !limits.memoryBytes || used <= limits.memoryBytes) throw error;
      logger.warn("Pods use more memory than their share, and are held to what they use for now", { cgroup });
      const message = `Failed to update Node Allocatable Limits ${JSON.stringify(cgroup)}: ${messageOf(error)}`;
      if (qos === "Guaranteed") announce("Warning", "FailedNodeAllocatableEnforcement", message);
      await driver.update(name, { memoryBytes: used }).catch(() => {
        // They have grown meanwhile. The next pass tries again.
      });
      return false;
    }
    applied.set(qos, { limits, fingerprint: await driver.fingerprint(name, limits) });
    return true;
  }

  /** A pod from before a restart counts by its cgroup, so that its class keeps its share until the pod is known. */
  async function requestsByCgroup(qos: QosClass, uid: PodUid): Promise<Requests> {
    const { cpuShares = 0n, memoryBytes, protectedBytes } = (await driver.read(podCgroup(root, qos, uid))) ?? {};
    return {
      millicores: (cpuShares * 1000n + 1023n) / 1024n,
      memoryBytes: (qos === "Guaranteed" ? memoryBytes : protectedBytes) ?? 0n,
    };
  }

  async function requestsOfClass(qos: QosClass): Promise<Requests> {
    const matters = qos === "Burstable" || memoryQos || qosReservedPercent !== undefined;
    const uids = matters ? podUidsAmong(await driver.children(classCgroup(root, qos))) : [];
    const all = await Promise.all(uids.map(async (uid) => requestsOf(uid) ?? requestsByCgroup(qos, uid)));
    const sum = (key: keyof Requests): bigint => all.reduce((total, each) => total + each[key], 0n);
    return { millicores: sum("millicores"), memoryBytes: sum("memoryBytes") };
  }

  return async () => {
    const [guaranteed, burstable] = await Promise.all([requestsOfClass("Guaranteed"), requestsOfClass("Burstable")]);
    const limits = limitsOfLevels(machine.capacity(), { guaranteed, burstable }, context);
    for (const qos of QOS_CLASSES) {
      if (!(await apply(qos, limits[qos])) || qos !== "Guaranteed" || isAnnounced) continue;
      announce("Normal", "NodeAllocatableEnforced", "Updated Node Allocatable limit across pods");
      isAnnounced = true;
    }
  };
}
