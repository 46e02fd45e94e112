import { isDeepStrictEqual } from "node:util";
import { KubeletError, sleep } from "@kubelet-ts/base";
import { podKey, qosClass, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import type { Context } from "./context.ts";
import type { CgroupDriver, CgroupLimits, CgroupName } from "./driver.ts";
import { limitsOfPod, loosest, requestsOfPod, type Requests } from "./limits.ts";
import type { Machine } from "./machine.ts";
import { classCgroup, podCgroup, podUidsAmong, QOS_CLASSES, segmentsOf } from "./names.ts";

export interface PodCgroups {
  /** The path of `kubepods`. Undefined if pods get no cgroups of their own. */
  podsCgroup(): string | undefined;
  /** The cgroup parent for the pod's sandbox, which is also its path from the top of the hierarchy. */
  parentOf(pod: Pod): string;
  /**
   * Makes the pod's cgroup and sets its limits. A resize takes two calls, one with `"grow"` before the containers
   * change, which lowers nothing, and a plain one after, which refuses a memory limit below what is in use.
   */
  ensure(pod: Pod, only?: "grow"): Promise<void>;
  /** Kills what still runs in the pod's cgroup, and removes it. */
  remove(uid: PodUid, signal?: AbortSignal): Promise<void>;
  /** The pods that have a cgroup, whoever made it. */
  list(): Promise<PodUid[]>;
}

interface PodCgroup {
  readonly name: CgroupName;
  readonly identity: number | undefined;
  readonly limits: CgroupLimits;
  readonly requests: Requests;
}

/** No event tells when killed processes have left a v1 cgroup. */
const KILL_PAUSES_MS = [10, 40, 200, 750, 2000];

export function createPodCgroups(
  context: Context,
  machine: Machine,
  driver: CgroupDriver,
  onChange: () => void,
): PodCgroups & { requestsOf(uid: PodUid): Requests | undefined } {
  const { host, clock, logger, timed } = context;
  const root = segmentsOf(context.cgroupRoot);
  const pods = new Map<PodUid, PodCgroup>();
  const nameOf = (pod: Pod): CgroupName => podCgroup(root, qosClass(pod), pod.metadata.uid);

  /** Under v2 the kernel accepts a limit below what is in use, and kills processes to meet it. */
  async function checkMemoryInUse(name: CgroupName, { memoryBytes }: CgroupLimits): Promise<void> {
    if (!memoryBytes) return;
    const used = await driver.memoryInUse(name);
    if (used <= memoryBytes) return;
    const attempt = `attempting to set pod memory limit (${memoryBytes}) below current usage (${used})`;
    throw new KubeletError("MEMORY_IN_USE", `cannot decrease memory limits: ${attempt}`);
  }

  async function ensure(pod: Pod, only?: "grow"): Promise<void> {
    const { uid } = pod.metadata;
    const name = nameOf(pod);
    const [wanted, requests] = [limitsOfPod(pod, context), requestsOfPod(pod)];
    const known = pods.get(uid);
    // Once someone has removed it, the runtime would make it again without limits.
    const applied = known && known.identity === (await driver.identity(name)) ? known : undefined;
    const current = only === "grow" ? (applied?.limits ?? (await driver.read(name))) : undefined;
    const limits = current ? loosest(current, wanted) : wanted;

    if (!isDeepStrictEqual(limits, applied?.limits)) {
      if (!only && limits.memoryBytes !== applied?.limits.memoryBytes) await checkMemoryInUse(name, limits);
      if (!machine.rootOfController.has("hugetlb") && [...(limits.hugePageBytes?.values() ?? [])].some(Boolean)) {
        logger.warn("Huge pages are not limited, as the hugetlb cgroup controller is missing", { pod: podKey(pod) });
      }
      // After a write that fails midway, only the cgroup itself knows its limits.
      pods.delete(uid);
      const kind = applied ? "update" : "create";
      await timed(kind, () => driver[kind](name, limits));
    } else if (isDeepStrictEqual(requests, applied?.requests)) return;
    pods.set(uid, { name, identity: applied?.identity ?? (await driver.identity(name)), limits, requests });
    onChange();
  }

  async function destroy(name: CgroupName, signal: AbortSignal): Promise<void> {
    for (const pauseMs of KILL_PAUSES_MS) {
      if (await driver.destroy(name)) return;
      for (const pid of await driver.processes(name)) if (pid !== host.machine.pid) host.processes.kill(pid);
      await sleep(clock, pauseMs, signal);
    }
    if (await driver.destroy(name)) return;
    throw new KubeletError("EBUSY", `processes in the cgroup ${driver.pathOf(name)} outlive SIGKILL`);
  }

  return {
    podsCgroup: () => driver.pathOf(classCgroup(root, "Guaranteed")),
    parentOf: (pod) => driver.pathOf(nameOf(pod)),
    requestsOf: (uid) => pods.get(uid)?.requests,
    ensure,
    async remove(uid, signal = new AbortController().signal) {
      const known = pods.get(uid)?.name;
      const names = known ? [known] : QOS_CLASSES.map((qos) => podCgroup(root, qos, uid));
      pods.delete(uid);
      await timed("destroy", () => Promise.all(names.map((name) => destroy(name, signal))));
      onChange();
    },
    async list() {
      const children = await Promise.all(QOS_CLASSES.map((qos) => driver.children(classCgroup(root, qos))));
      return [...new Set(podUidsAmong(children.flat()))];
    },
  };
}

export function withoutPodCgroups(parent: string): PodCgroups {
  const nothing = async (): Promise<void> => {};
  return {
    podsCgroup: () => undefined,
    parentOf: () => parent,
    ensure: nothing,
    remove: nothing,
    list: async () => [],
  };
}
