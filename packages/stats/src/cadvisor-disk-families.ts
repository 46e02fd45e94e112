import type { Row } from "./cadvisor-rows.ts";
import { counter, gauge, labelText, type Family } from "./exposition.ts";
import { divided } from "./kernel-formats.ts";
import type { StorageUsage } from "./node-storage.ts";
import type { DiskIo } from "./readings.ts";

type Collect = Family<Row>["collect"];

/** Positions among a line's counters in `/proc/diskstats`. */
const DISKSTATS = {
  reads: 0,
  mergedReads: 1,
  sectorsRead: 2,
  readMs: 3,
  writes: 4,
  mergedWrites: 5,
  sectorsWritten: 6,
  writeMs: 7,
  inFlight: 8,
  busyMs: 9,
  weightedMs: 10,
};

const onDevice = (labels: string, device: string): string => `${labels},${labelText({ device })}`;

const filesystem =
  (field: keyof StorageUsage): Collect =>
  ({ labels, filesystems = [] }, add) => {
    for (const [device, usage] of filesystems) add(onDevice(labels, device), usage[field], usage.atMs);
  };

/** The machine's own count, for the node's mounted devices. */
const disk =
  (field: keyof typeof DISKSTATS, divisor = 1): Collect =>
  ({ labels, filesystems, disks, usage }, add) => {
    for (const { path, counters } of filesystems ? disks.values() : []) {
      if (filesystems?.has(path)) add(onDevice(labels, path), divided(counters[DISKSTATS[field]], divisor), usage.atMs);
    }
  };

/** A cgroup's count. A device that has left the machine has no name any more, and no series. */
const cgroupIo =
  (pick: (io: DiskIo, isMounted: boolean) => number | undefined): Collect =>
  ({ labels, details, disks, filesystems }, add) => {
    for (const io of details?.value.io ?? []) {
      const path = disks.get(io.device)?.path;
      if (path !== undefined) add(onDevice(labels, path), pick(io, filesystems?.has(path) ?? false), details?.atMs);
    }
  };

/** Both the machine and the root cgroup count these, and a series must appear once. */
function operations(field: "reads" | "writes"): Collect {
  const ofMachine = disk(field);
  const ofCgroup = cgroupIo((io, isMounted) => (isMounted ? undefined : io[field]));
  return (row, add) => {
    ofMachine(row, add);
    ofCgroup(row, add);
  };
}

const bytesByOperation: Collect = ({ labels, details, disks }, add) => {
  for (const io of details?.value.io ?? []) {
    const [major = "", minor = ""] = io.device.split(":");
    const device = disks.get(io.device)?.path ?? "";
    for (const [operation, bytes] of Object.entries(io.bytes)) {
      add(`${labels},${labelText({ device, major, minor, operation })}`, bytes, details?.atMs);
    }
  }
};

// prettier-ignore
export const DISK_FAMILIES: readonly Family<Row>[] = [
  counter("container_blkio_device_usage_total", "Bytes moved, by device and operation.", bytesByOperation),
  counter("container_fs_reads_bytes_total", "Bytes read.", cgroupIo(({ bytes }) => bytes.Read)),
  counter("container_fs_writes_bytes_total", "Bytes written.", cgroupIo(({ bytes }) => bytes.Write)),
  counter("container_fs_reads_total", "Reads finished.", operations("reads")),
  counter("container_fs_writes_total", "Writes finished.", operations("writes")),

  gauge("container_fs_limit_bytes", "Size of the filesystem.", filesystem("capacityBytes")),
  gauge("container_fs_usage_bytes", "Space in use on the filesystem.", filesystem("usedBytes")),
  gauge("container_fs_inodes_total", "Inodes that the filesystem can have.", filesystem("inodes")),
  gauge("container_fs_inodes_free", "Inodes left on the filesystem.", filesystem("inodesFree")),

  counter("container_fs_reads_merged_total", "Reads that were joined with another.", disk("mergedReads")),
  counter("container_fs_writes_merged_total", "Writes that were joined with another.", disk("mergedWrites")),
  counter("container_fs_sector_reads_total", "Sectors read.", disk("sectorsRead")),
  counter("container_fs_sector_writes_total", "Sectors written.", disk("sectorsWritten")),
  counter("container_fs_read_seconds_total", "Time that reads took, added up.", disk("readMs", 1000)),
  counter("container_fs_write_seconds_total", "Time that writes took, added up.", disk("writeMs", 1000)),
  gauge("container_fs_io_current", "Requests in flight.", disk("inFlight")),
  counter("container_fs_io_time_seconds_total", "Time in which the device was busy.", disk("busyMs", 1000)),
  counter("container_fs_io_time_weighted_seconds_total", "Busy time, times the requests in flight.", disk("weightedMs", 1000)),
];
