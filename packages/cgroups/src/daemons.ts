import { posix } from "node:path";
import { codeOf, KubeletError, messageOf } from "@kubelet-ts/base";
import type { Context } from "./context.ts";
import type { CgroupDriver } from "./driver.ts";
import { wordsOf, type Hierarchies } from "./hierarchies.ts";
import { limitsOfReservation } from "./limits.ts";
import { segmentsOf } from "./names.ts";

/** Holds the cgroups of the system's and Kubernetes' own daemons to what is reserved for them. */
export async function enforceReservations(context: Context, driver: CgroupDriver): Promise<void> {
  const { enforceNodeAllocatable: enforced, announce } = context;
  for (const owner of ["system", "kube"] as const) {
    const isWhole = enforced.includes(`${owner}-reserved`);
    if (!isWhole && !enforced.includes(`${owner}-reserved-compressible`)) continue;
    const [path = "", amounts = {}] = [context[`${owner}ReservedCgroup`], context[`${owner}Reserved`]];
    const limits = limitsOfReservation(isWhole ? amounts : { cpu: amounts["cpu"] }, context);
    const name = driver.nameOf(path);
    try {
      if ((await driver.identity(name)) === undefined) throw new Error(`there is no cgroup ${driver.pathOf(name)}`);
      await driver.update(name, limits);
    } catch (cause) {
      const message = `cannot enforce ${owner}Reserved on ${owner}ReservedCgroup ${JSON.stringify(path)}: ${messageOf(cause)}`;
      throw new KubeletError(codeOf(cause) ?? "MISSING_CGROUP", message, { cause });
    }
    announce("Normal", "NodeAllocatableEnforced", `Updated limits on ${owner} reserved cgroup ${path}`);
  }
}

/** Moves the agent to `kubeletCgroups` and strays to `systemCgroups`. Both are plain paths, whatever the driver. */
export async function placeProcesses(context: Context, { roots }: Hierarchies, cgroupfs: CgroupDriver): Promise<void> {
  const { files, machine } = context.host;

  /** Kernel threads have no program. They stay, since a limit on them would hold up everyone else. */
  async function straysOf(root: string): Promise<number[]> {
    const pids = wordsOf(await files.readText(`${root}/cgroup.procs`)).map(Number);
    const hasProgram = (pid: number): Promise<boolean> => files.readLink(`/proc/${pid}/exe`).then(Boolean, () => false);
    const movable = await Promise.all(pids.map(async (pid) => pid > 1 && hasProgram(pid)));
    return pids.filter((_, index) => movable[index]);
  }

  async function gather(setting: "kubeletCgroups" | "systemCgroups", find: typeof straysOf): Promise<void> {
    const path = context[setting];
    if (!path) return;
    const name = segmentsOf(path);
    try {
      await cgroupfs.create(name, {});
      for (const root of roots) {
        for (const pid of await find(root)) {
          await files.write(posix.join(root, ...name, "cgroup.procs"), String(pid)).catch((error: unknown) => {
            if (codeOf(error) !== "ESRCH") throw error;
          });
        }
      }
    } catch (error) {
      context.logger.error(`Cannot move processes to ${setting}`, error, { cgroup: path });
    }
  }

  await gather("kubeletCgroups", async () => [machine.pid]);
  await gather("systemCgroups", straysOf);
}
