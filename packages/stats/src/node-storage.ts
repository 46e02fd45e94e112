import { createLimiter } from "@kubelet-ts/base";
import type { FilesystemUsage as RuntimeFilesystem } from "@kubelet-ts/cri-client/api";
import type { FilesystemUsage } from "@kubelet-ts/host";
import type { Context } from "./options.ts";
import type { Timed } from "./readings.ts";
import { numberOf } from "./runtime-stats.ts";
import { createMeasurements } from "./sharing.ts";

/** What something takes up, and the filesystem that it is on. The names are the summary's. */
export interface StorageUsage {
  readonly atMs: number;
  readonly availableBytes?: number;
  readonly capacityBytes?: number;
  readonly usedBytes?: number;
  readonly inodesFree?: number;
  readonly inodes?: number;
  readonly inodesUsed?: number;
}

export interface NodeFilesystem extends StorageUsage {
  /** The device number, which tells whether two of them are one. */
  readonly device?: number;
}

export interface NodeFilesystems {
  /** That of the kubelet's root folder. */
  readonly nodeFs?: NodeFilesystem;
  /** What is used of it counts images alone. */
  readonly imageFs?: NodeFilesystem;
  /** That of containers' writable layers, which is `imageFs` unless the runtime keeps them apart. */
  readonly containerFs?: NodeFilesystem;
}

export interface NodeStorage {
  filesystems(): Promise<NodeFilesystems>;
  /** Each mounted block device, by its path in `/dev`. */
  devices(): Promise<Map<string, StorageUsage>>;
}

/** containerd itself measures its snapshots this often. */
const IMAGE_USAGE_KEPT_MS = 10_000;
const MOUNT_TABLE_KEPT_MS = 60_000;

export function wholeFilesystem({ value, atMs }: Timed<FilesystemUsage>): StorageUsage {
  const { availableBytes, capacityBytes, freeBytes, inodes, freeInodes: inodesFree } = value;
  const usedBytes = capacityBytes - freeBytes;
  return { atMs, availableBytes, capacityBytes, usedBytes, inodesFree, inodes, inodesUsed: inodes - inodesFree };
}

export function createNodeStorage(context: Context): NodeStorage {
  const { host, images, layout, clock } = context;
  const statfs = createMeasurements(context, async (path) => ({
    ...(await host.files.filesystem(path)),
    device: (await host.files.stat(path))?.device,
  }));
  const runtimeFilesystems = createMeasurements(context, (_, signal) => images.imageFsInfo({}, { signal }));
  // A disk that has stopped answering then holds one of Node's I/O threads, and no more.
  const oneAtATime = createLimiter({ slots: 1, maxHoldMs: Infinity, clock });
  const statDevice = createMeasurements(context, (path, signal) =>
    oneAtATime.run(signal, () => host.files.filesystem(path)),
  );
  const mountedDevices = createMeasurements(context, async () => {
    const mounts = (await host.mounts.list()).filter(
      ({ source, type }) => source.startsWith("/dev/") && /^(ext[234]|xfs|btrfs|f2fs|vfat)$/.test(type),
    );
    // Reversed, so that a device's first mount is the one kept.
    return new Map(mounts.reverse().map(({ source, target }) => [source, target]));
  });

  async function filesystemOf(path: string): Promise<NodeFilesystem | undefined> {
    const measured = await statfs(path, 0);
    return measured && { ...wholeFilesystem(measured), device: measured.value.device };
  }

  async function runtimeShare(reported: RuntimeFilesystem | undefined): Promise<NodeFilesystem | undefined> {
    const whole = reported?.fsId && (await filesystemOf(reported.fsId.mountpoint));
    return whole && { ...whole, usedBytes: numberOf(reported.usedBytes), inodesUsed: numberOf(reported.inodesUsed) };
  }

  return {
    async filesystems() {
      const reported = (await runtimeFilesystems("the image filesystem", IMAGE_USAGE_KEPT_MS))?.value;
      const [nodeFs, imageFs, containerFs] = await Promise.all([
        filesystemOf(layout.rootDir),
        runtimeShare(reported?.imageFilesystems[0]),
        runtimeShare(reported?.containerFilesystems[0]),
      ]);
      return { nodeFs, imageFs, containerFs: containerFs ?? imageFs };
    },
    async devices() {
      const mounts = [...((await mountedDevices("the mount table", MOUNT_TABLE_KEPT_MS))?.value ?? [])];
      const measured = await Promise.all(mounts.map(([, target]) => statDevice(target, 0)));
      return new Map(
        mounts.flatMap(([device], index) => (measured[index] ? [[device, wholeFilesystem(measured[index])]] : [])),
      );
    },
  };
}
