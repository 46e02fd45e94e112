import { VolumeUsage_Unit as Unit } from "@kubelet-ts/plugins/csi";
import type { VolumeFigures } from "../volume-kind.ts";
import type { Drivers } from "./drivers.ts";
import { stagedAt, type Use } from "./requests.ts";

/** Asks the driver that is registered now, which may not be the one that published the volume. */
export async function measure(drivers: Drivers, use: Use, signal: AbortSignal): Promise<VolumeFigures | undefined> {
  const { volume, publication } = use;
  const driver = drivers.get(volume.driver);
  if (!driver?.can("GET_VOLUME_STATS")) return undefined;
  const request = { volumeId: volume.handle, volumePath: publication.target, stagingTargetPath: stagedAt(use) };
  const { usage } = await driver.call("nodeGetVolumeStats", request, { signal, migrated: volume.migrated });
  const sane = usage.filter(({ available, total, used }) => available >= 0n && total >= 0n && used >= 0n);
  const [bytes, inodes] = [Unit.BYTES, Unit.INODES].map((wanted) => sane.find(({ unit }) => unit === wanted));
  if (!bytes && !inodes) return undefined;
  return {
    ...(bytes && {
      availableBytes: Number(bytes.available),
      capacityBytes: Number(bytes.total),
      usedBytes: Number(bytes.used),
    }),
    ...(inodes && {
      inodesFree: Number(inodes.available),
      inodes: Number(inodes.total),
      inodesUsed: Number(inodes.used),
    }),
  };
}
