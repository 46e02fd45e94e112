import { createLimiter } from "@kubelet-ts/base";
import type { DiskUsage } from "@kubelet-ts/host";
import type { Pod, Volume } from "@kubelet-ts/kube-model";
import { wholeFilesystem, type NodeFilesystems, type StorageUsage } from "./node-storage.ts";
import type { Context } from "./options.ts";
import type { Timed } from "./readings.ts";
import { numberOf } from "./runtime-stats.ts";
import { createMeasurements, shared } from "./sharing.ts";
import type { ContainerSubject, PodSubject, Subject } from "./subjects.ts";

export interface VolumeUsage extends StorageUsage {
  readonly name: string;
  readonly claimName?: string;
}

export interface ContainerStorage {
  /** The writable layer. */
  readonly rootfs?: StorageUsage;
  readonly logs?: StorageUsage;
}

/** What has not been measured yet is left out. */
export interface PodStorage {
  /** By name. */
  readonly containers: ReadonlyMap<string, ContainerStorage>;
  readonly volumes: readonly VolumeUsage[];
  /** Writable layers, logs, the hosts file and the volumes on the node's disk. It is as old as its oldest part. */
  readonly ephemeral?: StorageUsage;
}

export interface PodStorageMeter {
  ofPod(pod: PodSubject, filesystems: NodeFilesystems, maxAgeMs?: number): Promise<PodStorage>;
  logsOf(pod: Pod, container: ContainerSubject): Promise<Timed<DiskUsage> | undefined>;
  claimsOf(pod: PodSubject): Promise<VolumeUsage[]>;
}

const DEFAULT_PERIOD_MS = 60_000;
const MIN_AGE_MS = 5000;

/** Who asks for the present is choosing a pod to evict, and the one that takes longest to measure is the likely culprit. */
const patienceFor = (maxAgeMs?: number): number | undefined => (maxAgeMs === 0 ? 300_000 : undefined);

function claimNameOf(pod: Pod, { name, persistentVolumeClaim, ephemeral }: Volume): string | undefined {
  return persistentVolumeClaim?.claimName ?? (ephemeral && `${pod.metadata.name}-${name}`);
}

function isAgentsOwn({ emptyDir, configMap, secret, downwardAPI, projected }: Volume): boolean {
  return Boolean(emptyDir ?? configMap ?? secret ?? downwardAPI ?? projected);
}

function isOnNodeDisk({ emptyDir, configMap }: Volume): boolean {
  return configMap !== undefined || (emptyDir !== undefined && !emptyDir.medium);
}

function shareOf(filesystem: StorageUsage | undefined, used: Timed<DiskUsage> | undefined): StorageUsage | undefined {
  return used && { ...filesystem, atMs: used.atMs, usedBytes: used.value.bytes, inodesUsed: used.value.inodes };
}

function totalOf(
  filesystem: StorageUsage | undefined,
  maybeParts: (StorageUsage | undefined)[],
): StorageUsage | undefined {
  const parts = maybeParts.filter((part) => part !== undefined);
  if (parts.length === 0) return undefined;
  return {
    ...filesystem,
    atMs: Math.min(...parts.map(({ atMs }) => atMs)),
    usedBytes: parts.reduce((sum, { usedBytes = 0 }) => sum + usedBytes, 0),
    inodesUsed: parts.reduce((sum, { inodesUsed = 0 }) => sum + inodesUsed, 0),
  };
}

export function createPodStorageMeter(context: Context): PodStorageMeter {
  const { runtime, layout, volumePath, volumeMeter, diskPeriodMs, clock } = context;
  const { files } = context.host;
  const periodMs = diskPeriodMs > 0 ? diskPeriodMs : DEFAULT_PERIOD_MS;
  // A walk over a huge tree gives up its place, so that the small ones behind it are measured on time.
  const walks = createLimiter({ slots: 2, maxHoldMs: 1000, clock });
  // A volume's storage can stop answering, and a container can mount such storage inside an emptyDir.
  const foreign = context.host.foreign(layout.rootDir);

  const contents = createMeasurements(context, (path, signal) =>
    walks.run(signal, () => files.diskUsage(path, { contentOnly: true, signal })),
  );
  const folderVolumes = createMeasurements(context, (path, signal) =>
    walks.run(signal, async () => ({
      used: await (path.includes("~empty-dir/") ? foreign.diskUsage(path, signal) : files.diskUsage(path, { signal })),
      filesystem: await files.filesystem(path),
    })),
  );
  const wholeVolumes = createMeasurements(context, (path, signal) => foreign.filesystem(path, signal));
  const meteredVolumes = createMeasurements(context, async (key, signal) => {
    const [uid = "", name = ""] = key.split("/");
    return volumeMeter?.(uid, name)?.(signal);
  });

  // Only the runtime knows where a writable layer is. One call for all containers costs it far less than one for each.
  const listLayers = shared(context, 1000, async (signal) => {
    const { stats } = await runtime.listContainerStats({}, { signal });
    return new Map(stats.map(({ attributes, writableLayer }) => [attributes?.id, writableLayer]));
  });
  const layers = createMeasurements(context, async (id): Promise<DiskUsage> => {
    const layer = (await listLayers()).get(id);
    if (!layer?.usedBytes) throw new Error("the runtime has not measured this container's writable layer");
    return { bytes: Number(layer.usedBytes.value), inodes: numberOf(layer.inodesUsed) ?? 0 };
  });

  /** What has just started is still filling its folders, so its first figures would mislead for a whole period. */
  function maxAgeFor({ startedAtMs }: Subject, maxAgeMs = periodMs): number {
    return Math.min(maxAgeMs, Math.max(MIN_AGE_MS, (clock.nowMs() - startedAtMs) / 4));
  }

  function logsOf(pod: Pod, container: ContainerSubject, maxAgeMs?: number): Promise<Timed<DiskUsage> | undefined> {
    return contents(`${layout.podLogDir(pod)}/${container.name}`, maxAgeFor(container, maxAgeMs));
  }

  async function ofVolume(subject: PodSubject, volume: Volume, maxAgeMs?: number): Promise<VolumeUsage | undefined> {
    const { uid } = subject.pod.metadata;
    const path = volume.hostPath ? undefined : volumePath?.(uid, volume.name);
    // A claim that leads to a host path is not the pod's to account for either.
    if (!path?.startsWith(`${layout.podDir(uid)}/`)) return undefined;
    const claimName = claimNameOf(subject.pod, volume);
    if (volumeMeter?.(uid, volume.name)) {
      const measured = await meteredVolumes(`${uid}/${volume.name}`, maxAgeFor(subject, maxAgeMs));
      return measured?.value && { ...measured.value, atMs: measured.atMs, name: volume.name, claimName };
    }
    if (!isAgentsOwn(volume)) {
      const measured = await wholeVolumes(path, maxAgeFor(subject, maxAgeMs));
      return measured && { ...wholeFilesystem(measured), name: volume.name, claimName };
    }
    const measured = await folderVolumes(path, maxAgeFor(subject, maxAgeMs), patienceFor(maxAgeMs));
    if (!measured) return undefined;
    const { used, filesystem } = measured.value;
    const whole = wholeFilesystem({ value: filesystem, atMs: measured.atMs });
    return { ...whole, usedBytes: used.bytes, inodesUsed: used.inodes, name: volume.name };
  }

  const volumesOf = ({ spec }: Pod): readonly Volume[] => (diskPeriodMs < 0 ? [] : (spec.volumes ?? []));

  async function ofPod(subject: PodSubject, filesystems: NodeFilesystems, maxAgeMs?: number): Promise<PodStorage> {
    const { pod } = subject;
    const { nodeFs, containerFs } = filesystems;
    async function ofContainer(container: ContainerSubject): Promise<[string, ContainerStorage]> {
      const [layer, logs] = await Promise.all([
        layers(container.id, maxAgeFor(container, maxAgeMs)),
        logsOf(pod, container, maxAgeMs),
      ]);
      return [container.name, { rootfs: shareOf(containerFs, layer), logs: shareOf(nodeFs, logs) }];
    }
    const specs = volumesOf(pod);
    const [containers, volumes, hostsFile] = await Promise.all([
      Promise.all(subject.containers.map(ofContainer)),
      Promise.all(specs.map((volume) => ofVolume(subject, volume, maxAgeMs))),
      contents(layout.hostsFile(pod.metadata.uid), maxAgeFor(subject, maxAgeMs)),
    ]);
    return {
      containers: new Map(containers),
      volumes: volumes.filter((volume) => volume !== undefined),
      ephemeral: totalOf(nodeFs, [
        ...containers.flatMap(([, { rootfs, logs }]) => [rootfs, logs]),
        ...specs.map((volume, index) => (isOnNodeDisk(volume) ? volumes[index] : undefined)),
        shareOf(nodeFs, hostsFile),
      ]),
    };
  }

  return {
    ofPod,
    logsOf,
    async claimsOf(subject) {
      const claims = volumesOf(subject.pod).filter((volume) => claimNameOf(subject.pod, volume) !== undefined);
      const measured = await Promise.all(claims.map((volume) => ofVolume(subject, volume)));
      return measured.filter((volume) => volume !== undefined);
    },
  };
}
