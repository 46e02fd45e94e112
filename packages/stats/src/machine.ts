import { KubeletError } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { meminfoBytes, numberIn } from "./kernel-formats.ts";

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

const CPUS = "/sys/devices/system/cpu";

/** Processors are listed, since those that are offline leave gaps in the numbers. They have no topology. */
export async function readTopology(files: Files): Promise<Topology> {
  const entries = await files.list(CPUS).catch(() => []);
  const folders = entries.filter(({ name }) => /^cpu\d+$/.test(name)).map(({ name }) => `${CPUS}/${name}/topology`);
  async function distinct(file: string): Promise<number | undefined> {
    const texts = await files.readKernelFiles(folders.map((folder) => `${folder}/${file}`));
    return new Set(texts.filter((text) => text !== undefined)).size || undefined;
  }
  return { physicalCores: await distinct("thread_siblings_list"), sockets: await distinct("physical_package_id") };
}
