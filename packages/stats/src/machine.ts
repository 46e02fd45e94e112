import { KubeletError } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { meminfoBytes, numberIn } from "./kernel-formats.ts";
import type { Context } from "./options.ts";

export interface MachineMemory {
  readonly totalBytes: number;
  readonly swapTotalBytes: number;
  readonly swapUsedBytes: number;
}

export async function readMachineMemory(files: Files): Promise<MachineMemory> {
  const [meminfo] = await files.readKernelFiles(["/proc/meminfo"]);
  const totalBytes = meminfoBytes(meminfo, "MemTotal");
  if (totalBytes === undefined) throw new KubeletError("NO_MEMINFO", "/proc/meminfo does not give MemTotal");
  const swapTotalBytes = meminfoBytes(meminfo, "SwapTotal") ?? 0;
  return { totalBytes, swapTotalBytes, swapUsedBytes: swapTotalBytes - (meminfoBytes(meminfo, "SwapFree") ?? 0) };
}

/** Each thread takes a PID. */
export interface PidUsage {
  readonly capacity: number;
  readonly used: number;
}

export async function readPidUsage(files: Files): Promise<PidUsage | undefined> {
  const paths = ["/proc/loadavg", "/proc/sys/kernel/pid_max", "/proc/sys/kernel/threads-max"];
  const [load, ...ceilings] = await files.readKernelFiles(paths);
  const used = numberIn(load?.split("/")[1]);
  const capacity = Math.min(...ceilings.map((text) => numberIn(text) ?? Infinity));
  return used === undefined || capacity === Infinity ? undefined : { capacity, used };
}

export interface Topology {
  readonly physicalCores?: number;
  readonly sockets?: number;
}

export async function readTopology({ host: { files, machine } }: Context): Promise<Topology> {
  const folders = Array.from({ length: machine.cpuCount }, (_, cpu) => `/sys/devices/system/cpu/cpu${cpu}/topology`);
  async function distinct(file: string): Promise<number | undefined> {
    const texts = await files.readKernelFiles(folders.map((folder) => `${folder}/${file}`));
    return new Set(texts.filter((text) => text !== undefined)).size || undefined;
  }
  return { physicalCores: await distinct("thread_siblings_list"), sockets: await distinct("physical_package_id") };
}
