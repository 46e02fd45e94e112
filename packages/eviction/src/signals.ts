import type { NodeFilesystem, NodeMemoryUsage, NodeUsage } from "./usage.ts";

export type Pressure = "MemoryPressure" | "DiskPressure" | "PIDPressure";
export type Resource = "memory" | "ephemeral-storage" | "inodes" | "pids";

export const SIGNALS = {
  "memory.available": { resource: "memory", pressure: "MemoryPressure" },
  "allocatableMemory.available": { resource: "memory", pressure: "MemoryPressure" },
  "nodefs.available": { resource: "ephemeral-storage", pressure: "DiskPressure" },
  "nodefs.inodesFree": { resource: "inodes", pressure: "DiskPressure" },
  "imagefs.available": { resource: "ephemeral-storage", pressure: "DiskPressure" },
  "imagefs.inodesFree": { resource: "inodes", pressure: "DiskPressure" },
  "containerfs.available": { resource: "ephemeral-storage", pressure: "DiskPressure" },
  "containerfs.inodesFree": { resource: "inodes", pressure: "DiskPressure" },
  "pid.available": { resource: "pids", pressure: "PIDPressure" },
} as const satisfies Record<string, { resource: Resource; pressure: Pressure }>;

export type Signal = keyof typeof SIGNALS;

export interface Reading {
  readonly available: number;
  readonly capacity: number;
  /** What lies on this filesystem. */
  readonly holds?: { readonly images: boolean; readonly layers: boolean; readonly logsAndVolumes: boolean };
}

export type Readings = ReadonlyMap<Signal, Reading>;

/** An older figure says nothing of the present. */
export const MAX_AGE_MS = 30_000;

export function isSignal(name: string): name is Signal {
  return Object.hasOwn(SIGNALS, name);
}

export function memoryReadings({ atMs, node, pods }: NodeMemoryUsage, nowMs: number): Readings {
  const readings = new Map<Signal, Reading>();
  if (nowMs - atMs > MAX_AGE_MS) return readings;
  if (node) readings.set("memory.available", { available: node.availableBytes, capacity: node.capacityBytes });
  if (pods)
    readings.set("allocatableMemory.available", { available: pods.availableBytes, capacity: pods.capacityBytes });
  return readings;
}

/**
 * Sizes are the last resort: two disks can be alike, and a full XFS has another number of inodes at each look. They
 * serve for btrfs, which reports no inodes and gives each subvolume a device of its own.
 */
function isSameFilesystem(a: NodeFilesystem, b: NodeFilesystem | undefined): boolean {
  if (!b) return false;
  const areDevicesKnown = a.device !== undefined && b.device !== undefined;
  if (areDevicesKnown && a.device === b.device) return true;
  if (areDevicesKnown && a.inodes) return false;
  return a.capacityBytes === b.capacityBytes && a.inodes === b.inodes;
}

export function pidReadings({ pids }: NodeUsage): Readings {
  return new Map(pids && [["pid.available", { available: pids.capacity - pids.used, capacity: pids.capacity }]]);
}

export function diskReadings({ nodeFs, imageFs, containerFs = imageFs }: NodeUsage, nowMs: number): Readings {
  const readings = new Map<Signal, Reading>();
  const filesystems = [
    ["nodefs", nodeFs],
    ["imagefs", imageFs],
    ["containerfs", containerFs],
  ] as const;
  for (const [name, usage] of filesystems) {
    if (!usage || nowMs - usage.atMs > MAX_AGE_MS) continue;
    const holds = {
      images: isSameFilesystem(usage, imageFs),
      layers: isSameFilesystem(usage, containerFs),
      logsAndVolumes: isSameFilesystem(usage, nodeFs),
    };
    // A filesystem that makes inodes on demand reports none at all.
    const note = (signal: Signal, available?: number, capacity?: number): void => {
      if (available !== undefined && capacity) readings.set(signal, { available, capacity, holds });
    };
    note(`${name}.available`, usage.availableBytes, usage.capacityBytes);
    note(`${name}.inodesFree`, usage.inodesFree, usage.inodes);
  }
  return readings;
}
