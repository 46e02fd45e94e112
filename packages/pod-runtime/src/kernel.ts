import type { Host } from "@kubelet-ts/host";
import { unlessAbsent } from "./absent.ts";

/** What the kernel offers, where it changes a request to the runtime. */
export interface KernelFacts {
  readonly cgroupVersion: 1 | 2;
  readonly limitsSwap: boolean;
  readonly selinux: boolean;
  /** Counters that leak what other containers compute, and so are masked. */
  readonly thermalThrottlePaths: readonly string[];
}

const CGROUPS = "/sys/fs/cgroup";

export async function readKernelFacts({ files, machine }: Host): Promise<KernelFacts> {
  const exists = async (path: string): Promise<boolean> => (await files.stat(path)) !== undefined;
  const cgroupVersion = (await exists(`${CGROUPS}/cgroup.controllers`)) ? 2 : 1;
  // On v2 the root has no limit files, so look in our own cgroup.
  const [, ownCgroup = ""] = /^0::(.*)$/m.exec((await unlessAbsent(files.readText("/proc/self/cgroup"))) ?? "") ?? [];
  const swapLimitFile =
    cgroupVersion === 2 ? `${CGROUPS}${ownCgroup}/memory.swap.max` : `${CGROUPS}/memory/memory.memsw.limit_in_bytes`;
  const candidates = Array.from(
    { length: machine.cpuCount },
    (_, cpu) => `/sys/devices/system/cpu/cpu${cpu}/thermal_throttle`,
  );
  const present = await Promise.all(candidates.map(exists));
  return {
    cgroupVersion,
    limitsSwap: await exists(swapLimitFile),
    selinux: await exists("/sys/fs/selinux/enforce"),
    thermalThrottlePaths: candidates.filter((_, cpu) => present[cpu]),
  };
}
