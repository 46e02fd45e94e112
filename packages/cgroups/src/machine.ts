import { KubeletError } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { wholeUnits, type ResourceList } from "@kubelet-ts/kube-model";
import type { Context } from "./context.ts";
import { findHierarchies, wordsOf, type Hierarchies } from "./hierarchies.ts";

export interface Machine extends Hierarchies {
  /** The Node's, with `pid`. */
  capacity(): ResourceList;
}

/** Each thread takes a PID, so the lower of the kernel's two limits binds. */
async function readPidCapacity(files: Files): Promise<ResourceList> {
  const texts = await files.readKernelFiles(["/proc/sys/kernel/pid_max", "/proc/sys/kernel/threads-max"]);
  const lowest = Math.min(...texts.map((text) => Number(text ?? Infinity)));
  return Number.isFinite(lowest) ? { pid: String(lowest) } : {};
}

function checkPidReservations({ kubeReserved, systemReserved }: Context, { pid: total }: ResourceList): void {
  const claims = Object.entries({ kubeReserved, systemReserved }).filter(([, amounts]) => amounts?.["pid"]);
  const reserved = claims.reduce((sum, [, amounts]) => sum + wholeUnits(amounts?.["pid"]), 0n);
  if (total === undefined || reserved <= wholeUnits(total)) return;
  const named = claims.map(([setting, amounts]) => `${setting} pid=${amounts?.["pid"]}`).join(" plus ");
  throw new KubeletError("RESERVATION_TOO_LARGE", `${named} is more than the machine's pid capacity of ${total}`);
}

function checkControllers(context: Context, { version, rootOfController }: Hierarchies): void {
  const { podPidsLimit = 0, kubeReserved, systemReserved } = context;
  const limitsPids = podPidsLimit > 0 || kubeReserved?.["pid"] || systemReserved?.["pid"];
  const missing = ["cpu", "memory", ...(limitsPids ? ["pids"] : [])].filter((name) => !rootOfController.has(name));
  if (missing.length === 0) return;
  const message = `the kernel offers no cgroup v${version} controller for ${missing.join(" and ")}`;
  throw new KubeletError("MISSING_CONTROLLER", message);
}

async function checkNoSwap(files: Files): Promise<void> {
  const [table = ""] = await files.readKernelFiles(["/proc/swaps"]);
  const [, ...devices] = table.split("\n").flatMap((line) => wordsOf(line).slice(0, 1));
  if (devices.length === 0) return;
  const remedy = "turn it off, or set failSwapOn (--fail-swap-on) to false";
  throw new KubeletError("SWAP_ON", `running with swap on is not supported (${devices.join(", ")}): ${remedy}`);
}

/** Throws, and names the cause, if the machine cannot do what the settings ask. */
export async function checkMachine(context: Context): Promise<Machine> {
  const { host, logger } = context;
  const [hierarchies, pids] = await Promise.all([findHierarchies(host), readPidCapacity(host.files)]);
  if (hierarchies.version === 1 && context.failCgroupV1) {
    throw new KubeletError("CGROUP_V1", "this machine uses cgroup v1, and failCgroupV1 (--fail-cgroupv1) is true");
  }
  if (context.failSwapOn) await checkNoSwap(host.files);
  checkControllers(context, hierarchies);
  checkPidReservations(context, pids);
  if (hierarchies.version === 1 && context.memoryQos) logger.warn("MemoryQoS has no effect: it needs cgroup v2");
  return { ...hierarchies, capacity: () => ({ ...pids, ...context.capacity() }) };
}
