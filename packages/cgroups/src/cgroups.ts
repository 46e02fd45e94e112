import { isDeepStrictEqual } from "node:util";
import {
  createWakeup,
  KubeletError,
  silentLogger,
  sleep,
  systemClock,
  untilAborted,
  type Clock,
  type Logger,
  type Service,
} from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import {
  milliUnits,
  podKey,
  podRequests,
  qosClass,
  type Pod,
  type PodUid,
  type ResourceList,
} from "@kubelet-ts/kube-model";
import { createCgroupfsDriver } from "./cgroupfs.ts";
import type { CgroupDriver, CgroupLimits, CgroupName, CgroupSupport } from "./driver.ts";
import { limitsOfPod, loosest, type PodPolicy } from "./limits.ts";
import { classCgroup, podCgroup, podUidsAmong, QOS_CLASSES } from "./names.ts";
import { createUpperLevels } from "./upper-levels.ts";

export interface CgroupsOptions {
  /** The machine's `cpu`, `memory` and `hugepages-*`, as in a Node's status. */
  capacity: () => ResourceList;
  /** What `kubepods` is denied of the capacity: the reservations for Kubernetes and the system, if they are enforced. */
  reservations?: readonly ResourceList[];
  /** The cgroup that holds `kubepods`. It must exist. */
  cgroupRoot?: string;
  /** When false no cgroup is made, and containers go right under `cgroupRoot`. */
  cgroupsPerQos?: boolean;
  cpuCfsQuota?: boolean;
  cpuCfsQuotaPeriodMs?: number;
  /** Zero or less means no limit. */
  podPidsLimit?: number;
  /** The default is `cgroupfs`. */
  driver?: CgroupDriver;
  /** Told of each change to a pod's cgroup that succeeded, and of each pass over the upper levels, as an `update`. */
  onOperation?: (operation: { kind: "create" | "update" | "destroy"; durationMs: number }) => void;
  host?: Host;
  clock?: Clock;
  logger?: Logger;
}

/** `run` keeps the upper levels in step with the pods. Calls about one pod must not overlap. */
export interface Cgroups extends Service {
  /** Makes `kubepods` and the QoS levels, or throws and names what the machine lacks. `run` and `ensure` wait for it. */
  prepare(): Promise<void>;
  /** The path of `kubepods`. Undefined if pods get no cgroups of their own. */
  readonly podsCgroup?: string;
  /** The cgroup parent for the pod's sandbox. */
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
  readonly limits: CgroupLimits;
  readonly millicores: bigint;
}

const RECHECK_MS = 60_000;
/** Keeps the upper levels' writes off a pod's start, and lets a burst of pods share them. */
const SETTLE_MS = 500;
/** No event tells when killed processes have left a v1 cgroup. */
const KILL_PAUSES_MS = [10, 40, 200, 750, 2000];

export function createCgroups({
  capacity,
  reservations = [],
  cgroupRoot = "",
  cgroupsPerQos = true,
  cpuCfsQuota = true,
  cpuCfsQuotaPeriodMs = 100,
  podPidsLimit = -1,
  onOperation,
  host = systemHost,
  driver = createCgroupfsDriver(host),
  clock = systemClock,
  logger = silentLogger,
}: CgroupsOptions): Cgroups {
  const root = cgroupRoot.split("/").filter(Boolean);
  if (!cgroupsPerQos) return withoutPodCgroups(cgroupRoot && driver.nameForRuntime(root));

  const policy: PodPolicy = {
    cpuPeriodMicros: cpuCfsQuota ? BigInt(Math.round(cpuCfsQuotaPeriodMs * 1000)) : undefined,
    pids: podPidsLimit > 0 ? BigInt(podPidsLimit) : undefined,
  };
  const pods = new Map<PodUid, PodCgroup>();
  const podsChanged = createWakeup(clock);
  const millicoresOf = (uid: PodUid): bigint | undefined => pods.get(uid)?.millicores;
  const updateUpperLevels = createUpperLevels({
    driver,
    files: host.files,
    root,
    capacity,
    reservations,
    millicoresOf,
  });
  const nameOf = (pod: Pod): CgroupName => podCgroup(root, qosClass(pod), pod.metadata.uid);
  let preparation: Promise<CgroupSupport> | undefined;

  async function timed(kind: "create" | "update" | "destroy", work: () => Promise<unknown>): Promise<void> {
    const startedAtMs = clock.monotonicMs();
    await work();
    onOperation?.({ kind, durationMs: clock.monotonicMs() - startedAtMs });
  }

  async function prepareOnce(): Promise<CgroupSupport> {
    const support = await driver.support();
    const missing = ["cpu", "memory", ...(policy.pids ? ["pids"] : [])].filter(
      (name) => !support.controllers.has(name),
    );
    if (missing.length > 0) {
      const message = `the kernel offers no cgroup v${support.version} controller for ${missing.join(" and ")}`;
      throw new KubeletError("MISSING_CONTROLLER", message);
    }
    if (root.length > 0 && !(await driver.children(root.slice(0, -1))).includes(root.at(-1) ?? "")) {
      throw new KubeletError("MISSING_CGROUP", `cgroupRoot ${JSON.stringify(cgroupRoot)} does not exist`);
    }
    await timed("update", updateUpperLevels);
    return support;
  }

  function prepared(): Promise<CgroupSupport> {
    return (preparation ??= prepareOnce().catch((error: unknown) => {
      preparation = undefined;
      throw error;
    }));
  }

  /** Under v2 the kernel accepts a limit below what is in use, and kills processes to meet it. */
  async function checkMemoryInUse(name: CgroupName, { memoryBytes }: CgroupLimits): Promise<void> {
    if (!memoryBytes) return;
    const used = await driver.memoryInUse(name);
    if (used <= memoryBytes) return;
    const attempt = `attempting to set pod memory limit (${memoryBytes}) below current usage (${used})`;
    throw new KubeletError("MEMORY_IN_USE", `cannot decrease memory limits: ${attempt}`);
  }

  async function ensure(pod: Pod, only?: "grow"): Promise<void> {
    const { controllers } = await prepared();
    const { uid } = pod.metadata;
    const name = nameOf(pod);
    const wanted = limitsOfPod(pod, policy, capacity());
    const applied = pods.get(uid)?.limits;
    const current = only === "grow" ? (applied ?? (await driver.read(name))) : undefined;
    const limits = current ? loosest(current, wanted) : wanted;
    if (isDeepStrictEqual(limits, applied)) return;
    if (!only && limits.memoryBytes !== applied?.memoryBytes) await checkMemoryInUse(name, limits);

    if (!controllers.has("hugetlb") && [...(limits.hugePageBytes?.values() ?? [])].some(Boolean)) {
      logger.warn("Huge pages are not limited, as the hugetlb cgroup controller is missing", { pod: podKey(pod) });
    }
    // After a write that fails midway, only the cgroup itself knows its limits.
    pods.delete(uid);
    await timed(applied ? "update" : "create", () => driver.apply(name, limits));
    pods.set(uid, { name, limits, millicores: milliUnits(podRequests(pod).cpu) });
    podsChanged.wake();
  }

  async function destroy(name: CgroupName, signal: AbortSignal): Promise<void> {
    for (const pauseMs of KILL_PAUSES_MS) {
      if (await driver.destroy(name)) return;
      for (const pid of await driver.processes(name)) if (pid !== host.machine.pid) host.processes.kill(pid);
      await sleep(clock, pauseMs, signal);
    }
    if (await driver.destroy(name)) return;
    throw new KubeletError("EBUSY", `processes in the cgroup ${driver.nameForRuntime(name)} outlive SIGKILL`);
  }

  async function remove(uid: PodUid, signal = new AbortController().signal): Promise<void> {
    const known = pods.get(uid)?.name;
    const names = known ? [known] : QOS_CLASSES.map((qos) => podCgroup(root, qos, uid));
    pods.delete(uid);
    await timed("destroy", () => Promise.all(names.map((name) => destroy(name, signal))));
    podsChanged.wake();
  }

  async function run(signal: AbortSignal): Promise<void> {
    await prepared();
    while (!signal.aborted) {
      try {
        if (await podsChanged.wait(signal, RECHECK_MS)) await sleep(clock, SETTLE_MS, signal);
        await timed("update", updateUpperLevels);
      } catch (error) {
        if (!signal.aborted) logger.error("Failed to update the kubepods and QoS cgroups", error);
      }
    }
  }

  return {
    run,
    async prepare() {
      await prepared();
    },
    podsCgroup: driver.nameForRuntime(classCgroup(root, "Guaranteed")),
    parentOf: (pod) => driver.nameForRuntime(nameOf(pod)),
    ensure,
    remove,
    async list() {
      const children = await Promise.all(QOS_CLASSES.map((qos) => driver.children(classCgroup(root, qos))));
      return [...new Set(podUidsAmong(children.flat()))];
    },
  };
}

function withoutPodCgroups(parent: string): Cgroups {
  const nothing = async (): Promise<void> => {};
  return {
    run: untilAborted,
    prepare: nothing,
    parentOf: () => parent,
    ensure: nothing,
    remove: nothing,
    list: async () => [],
  };
}
