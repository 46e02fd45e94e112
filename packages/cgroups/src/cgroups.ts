import { createWakeup, KubeletError, lazy, onAbort, sleep, type Service } from "@kubelet-ts/base";
import { createCgroupfsDriver } from "./cgroupfs.ts";
import { createContext } from "./context.ts";
import { enforceReservations, placeProcesses } from "./daemons.ts";
import { chooseDriver } from "./driver-choice.ts";
import { checkMachine } from "./machine.ts";
import { segmentsOf } from "./names.ts";
import type { CgroupsOptions } from "./options.ts";
import { createPodCgroups, withoutPodCgroups, type PodCgroups } from "./pod-cgroups.ts";
import { createSystemdDriver } from "./systemd/driver.ts";
import { createManager } from "./systemd/manager.ts";
import { createUpperLevels } from "./upper-levels.ts";

/**
 * `run` keeps the upper levels in step with the pods. Calls about one pod must not overlap. Names depend on the driver,
 * so until the node is prepared `podsCgroup` gives undefined and `parentOf` throws.
 */
export interface Cgroups extends Service, PodCgroups {
  /** Throws, and names the cause, if the machine cannot do what the settings ask. It changes nothing. */
  check(): Promise<void>;
  /** Checks, settles the driver, and sets up all but the pods' own cgroups. The other calls do so if need be. */
  prepare(): Promise<void>;
}

interface Prepared {
  readonly pods: PodCgroups;
  readonly updateLevels?: () => Promise<void>;
  readonly placeProcesses: () => Promise<void>;
}

/** No event tells that someone changed a limit, or that a process has turned up in the root cgroup. */
const RECHECK_MS = 60_000;
/** Keeps the upper levels' writes off a pod's start, and lets a burst of pods share them. */
const SETTLE_MS = 500;

export function createCgroups(options: CgroupsOptions): Cgroups {
  const context = createContext(options);
  const { cgroupRoot, host, clock, logger, timed } = context;
  const podsChanged = createWakeup(clock);
  const life = new AbortController();
  const checked = lazy(() => checkMachine(context));
  let pods: PodCgroups | undefined;

  const prepared = lazy(async (): Promise<Prepared> => {
    const machine = await checked();
    const cgroupfs = createCgroupfsDriver(host.files, machine);
    const driver =
      (await chooseDriver(context, life.signal)) === "systemd"
        ? createSystemdDriver(createManager(context, life.signal), cgroupfs, machine.version)
        : cgroupfs;
    const root = segmentsOf(cgroupRoot);
    const placing = { placeProcesses: () => placeProcesses(context, machine, cgroupfs) };
    await placing.placeProcesses();
    if (options.cgroupsPerQos === false) {
      return { ...placing, pods: (pods = withoutPodCgroups(cgroupRoot && driver.pathOf(root))) };
    }

    if ((await driver.identity(root)) === undefined) {
      const message = `cgroupRoot ${JSON.stringify(cgroupRoot)} does not exist: there is no cgroup ${driver.pathOf(root)}`;
      throw new KubeletError("MISSING_CGROUP", message);
    }
    const own = createPodCgroups(context, machine, driver, podsChanged.wake);
    const update = createUpperLevels(context, machine, driver, own.requestsOf);
    const updateLevels = (): Promise<void> => timed("update", update);
    await enforceReservations(context, driver);
    await updateLevels();
    return { ...placing, updateLevels, pods: (pods = own) };
  });

  async function run(signal: AbortSignal): Promise<void> {
    onAbort(signal, () => life.abort(signal.reason));
    const node = await prepared();
    for (let dueAtMs = clock.monotonicMs() + RECHECK_MS; !signal.aborted;) {
      try {
        if (await podsChanged.wait(signal, dueAtMs - clock.monotonicMs())) await sleep(clock, SETTLE_MS, signal);
        if (clock.monotonicMs() >= dueAtMs) {
          dueAtMs = clock.monotonicMs() + RECHECK_MS;
          await node.placeProcesses();
        }
        await node.updateLevels?.();
      } catch (error) {
        if (!signal.aborted) logger.error("Failed to update the kubepods and QoS cgroups", error);
      }
    }
  }

  return {
    run,
    async check() {
      await checked();
    },
    async prepare() {
      await prepared();
    },
    podsCgroup: () => pods?.podsCgroup(),
    parentOf(pod) {
      if (!pods) throw new KubeletError("NOT_PREPARED", "the cgroup driver is not known yet");
      return pods.parentOf(pod);
    },
    ensure: async (pod, only) => (await prepared()).pods.ensure(pod, only),
    remove: async (uid, signal) => (await prepared()).pods.remove(uid, signal),
    list: async () => (await prepared()).pods.list(),
  };
}
