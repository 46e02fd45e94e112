import {
  abortable,
  createBackOff,
  createNotifier,
  createScope,
  createTasks,
  createWatched,
  KubeletError,
  messageOf,
  onAbort,
  silentLogger,
  sleep,
  systemClock,
  systemRandom,
  untilWatched,
  type Clock,
  type Logger,
  type Random,
  type Service,
  type Subscribe,
  type Watched,
} from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import {
  createLayout,
  discardEvents,
  podKey,
  podReference,
  type Container,
  type EventRecorder,
  type KubeNode,
  type Layout,
  type MountSource,
  type Pod,
  type PodUid,
  type Progress,
  type ResourceList,
  type VolumeMount,
  type Wait,
} from "@kubelet-ts/kube-model";
import type { PluginHandler } from "@kubelet-ts/plugins";
import { createAdoption } from "./adoption.ts";
import type { CsiOptions } from "./csi/context.ts";
import type { Disk } from "./disk.ts";
import { createVolumesInUse } from "./in-use.ts";
import { createKinds } from "./kinds.ts";
import { createLazyCsi } from "./lazy-csi.ts";
import type { ClaimLookups, ObjectLookups } from "./lookups.ts";
import type { VolumeOperation, VolumeSummary } from "./operations.ts";
import { createPodVolumes, type PodVolumes } from "./pod-volumes.ts";
import { shareMountsUnder } from "./propagation.ts";
import { bindSubPath } from "./sub-path.ts";
import { tearDownVolumes } from "./tear-down.ts";
import type { Measure } from "./volume-kind.ts";

export interface VolumeManagerOptions {
  /** The node's. It bounds volumes in memory, and stands in for a limit that a container does not set. */
  allocatable: () => ResourceList;
  /** Left out when there is no API server, as are the next three. */
  objects?: ObjectLookups;
  claims?: ClaimLookups;
  /** The Node as a watch gives it, which says what is attached and what has been reported as in use. */
  node?: Watched<KubeNode | undefined>;
  csi?: CsiOptions;
  /** The container runtime mounts `image` volumes, so they need no set-up here. Otherwise they are refused. */
  imageVolumes?: boolean;
  onOperation?: (operation: VolumeOperation) => void;
  layout?: Layout;
  events?: EventRecorder;
  host?: Host;
  clock?: Clock;
  random?: Random;
  logger?: Logger;
}

/** Work that is asked for before `run` starts then. Stopping leaves every volume as it is. */
export interface VolumeManager extends Service {
  /** Starts what is missing of the volumes that the pod's containers use, and retries failures by itself. */
  setUp(pod: Pod): Progress;
  /** What the set-up waits for at this moment, with the times of its own retries. It starts nothing. */
  waitsOf(uid: PodUid): Wait[];
  /** A ConfigMap or Secret that the pod uses has changed, appeared or vanished. */
  refresh(uid: PodUid): void;
  /** Where a volume of the pod is on the node, once it is ready. */
  pathOf(uid: PodUid, volumeName: string): string | undefined;
  /** How to measure a ready volume whose filesystem is not to be asked: a CSI volume, or a raw device. */
  meterOf(uid: PodUid, volumeName: string): Measure | undefined;
  /** What to give the runtime for a raw block volume that is ready. */
  deviceOf(uid: PodUid, volumeName: string): MountSource | undefined;
  /** The groups that the GID annotations of its PersistentVolumes give a pod, once those are ready. */
  groupsOf(uid: PodUid): number[];
  /** What to give the runtime for one mount of a volume that is ready. `subPath` is already expanded, or empty. */
  mountSource(
    pod: Pod,
    container: Container,
    mount: VolumeMount,
    subPath: string,
    signal: AbortSignal,
  ): Promise<MountSource>;
  /**
   * Starts to remove the volumes of a pod whose containers have stopped, whoever set them up. If the pod's `volumes`
   * folder is still there when this is done, it holds files that may be somebody's data: do not delete it.
   */
  tearDown(uid: PodUid): Progress;
  /** Every volume that is ready or being set up, once for each pod that uses it. */
  summaries(): VolumeSummary[];
  /** For the Node's status. No attached volume is mounted until the Node lists it. Undefined while it is not known. */
  readonly inUse: Watched<readonly string[] | undefined>;
  /** Handles plugins of the type `CSIPlugin`. */
  readonly registerCsiDriver: PluginHandler;
  /** The answer of `setUp` or `tearDown` for this pod has changed. */
  readonly onChange: Subscribe<PodUid>;
}

const TEAR_DOWN_RETRY = { initialMs: 100, maxMs: 30_000 };
const UNMOUNTING: Wait = { reason: "UnmountingVolumes", message: "tearing down the pod's volumes" };
/** How many finished tear-downs are remembered. Forgetting one only costs another look at the disk. */
const REMEMBERED_TEAR_DOWNS = 1024;

export function createVolumeManager({
  allocatable,
  objects,
  claims,
  node = createWatched(undefined),
  csi: csiOptions,
  imageVolumes = false,
  onOperation,
  layout = createLayout(),
  events = discardEvents,
  host = systemHost,
  clock = systemClock,
  random = systemRandom,
  logger = silentLogger,
}: VolumeManagerOptions): VolumeManager {
  const tasks = createTasks();
  const disk: Disk = { ...host, layout, foreign: host.foreign(layout.rootDir) };
  const inUse = createVolumesInUse(node);
  const stopKeepingAll = inUse.keep(() => true);
  const hasTakenStock = createWatched(false);
  const adoption = createAdoption(disk, inUse);
  const csi = createLazyCsi(csiOptions, { disk, node, inUse, objects, events, clock, random, logger }, tasks);
  const open = createKinds({
    ...{ objects, claims, allocatable, disk, events, clock, random },
    csiKind: csi.kind,
    adopt: (storage, pod) => untilStockTaken(lifetime.signal).then(() => adoption.adopt(storage, pod)),
  });
  const lifetime = createScope(new AbortController().signal);
  const changes = createNotifier<PodUid>();
  const pods = new Map<PodUid, PodVolumes>();
  const tearingDown = new Map<PodUid, Wait>();
  const tornDown = new Set<PodUid>();

  const untilStockTaken = (signal: AbortSignal): Promise<unknown> => untilWatched(hasTakenStock, Boolean, signal);

  /** Until the disk has told what is in use, nothing is torn down and the Node's list stays as it is. */
  async function takeStock(signal: AbortSignal): Promise<void> {
    const backOff = createBackOff(TEAR_DOWN_RETRY);
    for (;;) {
      try {
        await csi.resume((await adoption.takeStock()).hasCsi);
        break;
      } catch (error) {
        logger.error("Cannot tell which volumes are on the node; retrying", error);
      }
      await sleep(clock, backOff.nextMs(), signal);
    }
    stopKeepingAll();
    hasTakenStock.set(true);
  }

  function reportFailure(pod: Pod, message: string): void {
    events.record(podReference(pod), "Warning", "FailedMount", message);
    logger.warn("Failed to set up a volume", { pod: podKey(pod), err: message });
  }

  function setUp(pod: Pod): Progress {
    const { uid } = pod.metadata;
    // A static pod can come back under its old UID.
    const wait = tearingDown.get(uid);
    if (wait) return { kind: "waiting", waits: [wait] };
    tornDown.delete(uid);
    const volumes =
      pods.get(uid) ??
      createPodVolumes({
        pod,
        open: (volume) => (volume.image && imageVolumes ? undefined : open(volume)),
        tasks,
        signal: lifetime.signal,
        clock,
        onOperation,
        onFailure: reportFailure,
        onProgress: () => changes.notify(uid),
      });
    pods.set(uid, volumes);
    return volumes.update(pod);
  }

  async function removeVolumes(uid: PodUid, known: VolumeSummary[], signal: AbortSignal): Promise<void> {
    const backOff = createBackOff(TEAR_DOWN_RETRY);
    for (;;) {
      const startedAtMs = clock.monotonicMs();
      const report = (succeeded: boolean): void => {
        const durationMs = clock.monotonicMs() - startedAtMs;
        for (const { plugin, migrated } of known)
          onOperation?.({ kind: "tear-down", plugin, migrated, succeeded, durationMs });
      };
      try {
        const outcome = await tearDownVolumes(disk, uid, () => csi.unpublish(uid, signal), signal);
        adoption.forget(uid);
        await csi.forget(uid);
        report(true);
        if (outcome === "kept") logger.warn("Left files that may be data in a pod's volumes folder", { podUID: uid });
        return;
      } catch (error) {
        signal.throwIfAborted();
        report(false);
        logger.error("Failed to tear down a pod's volumes", error, { podUID: uid });
        const wait = { reason: "FailedUnmount", message: messageOf(error) };
        const isNews = tearingDown.get(uid)?.message !== wait.message;
        tearingDown.set(uid, wait);
        if (isNews) changes.notify(uid);
      }
      await sleep(clock, backOff.nextMs(), signal);
    }
  }

  function startTearDown(uid: PodUid): void {
    const known = pods.get(uid)?.summaries() ?? [];
    const stopped = pods.get(uid)?.stop();
    pods.delete(uid);
    tearingDown.set(uid, UNMOUNTING);
    tasks.spawn(async (signal) => {
      await stopped;
      await untilStockTaken(signal);
      await removeVolumes(uid, known, signal);
      tearingDown.delete(uid);
      const [oldest] = tornDown.add(uid);
      if (oldest && tornDown.size > REMEMBERED_TEAR_DOWNS) tornDown.delete(oldest);
      changes.notify(uid);
    });
  }

  return {
    setUp,
    waitsOf: (uid) => pods.get(uid)?.waits() ?? [],
    refresh: (uid) => pods.get(uid)?.refresh(),
    pathOf: (uid, volumeName) => pods.get(uid)?.ready(volumeName)?.source.hostPath,
    meterOf(uid, volumeName) {
      const volume = pods.get(uid)?.ready(volumeName);
      return volume?.measure ?? (volume?.isDevice ? async () => undefined : undefined);
    },
    deviceOf(uid, volumeName) {
      const volume = pods.get(uid)?.ready(volumeName);
      return volume?.isDevice ? volume.source : undefined;
    },
    groupsOf: (uid) => pods.get(uid)?.groups() ?? [],
    async mountSource(pod, container, mount, subPath, signal) {
      const volumes = pods.get(pod.metadata.uid);
      const volume = volumes?.ready(mount.name);
      if (!volumes || !volume) {
        throw new KubeletError(
          "NO_VOLUME",
          `cannot find volume "${mount.name}" to mount into container "${container.name}"`,
        );
      }
      if (subPath === "") return volume.source;
      const request = { podDir: layout.podDir(pod.metadata.uid), volume, container, mount, subPath };
      const binding = volumes.run((untilTearDown) => bindSubPath({ ...disk, logger }, request, untilTearDown));
      return { ...volume.source, hostPath: await abortable(binding, signal) };
    },
    tearDown(uid) {
      if (tornDown.has(uid)) return { kind: "done", value: undefined };
      if (!tearingDown.has(uid)) startTearDown(uid);
      return { kind: "waiting", waits: [tearingDown.get(uid) ?? UNMOUNTING] };
    },
    summaries: () => [...pods.values()].flatMap((volumes) => volumes.summaries()),
    inUse: inUse.names,
    registerCsiDriver: csi.register,
    onChange: changes.subscribe,
    async run(signal) {
      await shareMountsUnder(host, layout.rootDir);
      const detach = onAbort(signal, () => lifetime.cancel(signal.reason));
      const stopFollowing = inUse.follow();
      tasks.spawn(takeStock);
      try {
        await tasks.run(signal);
      } finally {
        stopFollowing();
        detach();
        lifetime.cancel();
      }
    },
  };
}
