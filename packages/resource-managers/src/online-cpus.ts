import { KubeletError } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { formatCpuList, parseCpuList } from "@kubelet-ts/kube-model";

export async function onlineCpus(files: Files): Promise<number[]> {
  const path = "/sys/devices/system/cpu/online";
  const [list = ""] = await files.readKernelFiles([path]);
  const cpus = parseCpuList(list) ?? [];
  if (cpus.length === 0) throw new KubeletError("NO_TOPOLOGY", `${path} lists no CPU`);
  return cpus;
}

/** Throws unless they are all online. They lower the Node's allocatable under any CPU policy. */
export async function checkReservedCpus(reserved: readonly number[], files: Files): Promise<void> {
  const online = await onlineCpus(files);
  if (reserved.every((id) => online.includes(id))) return;
  const message = `reservedSystemCPUs ${formatCpuList(reserved)} must be among the online CPUs, which are ${formatCpuList(online)}`;
  throw new KubeletError("BAD_RESERVATION", message);
}
