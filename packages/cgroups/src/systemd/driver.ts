import { KubeletError } from "@kubelet-ts/base";
import type { CgroupDriver } from "../driver.ts";
import type { Manager } from "./manager.ts";
import { accountingProperties, asSystemdKeeps, limitProperties } from "./properties.ts";
import { fitsSlice, foldersOf, nameOfSlice, sliceOf, slicesAmong } from "./slices.ts";

/**
 * The driver whose cgroups are slices. systemd is told first, since it rewrites the files from what it knows. Then the
 * files are written too: it applies a change only later, keeps quiet about a refusal, and ignores some controllers.
 */
export function createSystemdDriver(manager: Manager, cgroupfs: CgroupDriver, version: 1 | 2): CgroupDriver {
  return {
    pathOf: (name) => cgroupfs.pathOf(foldersOf(name)),
    nameOf: nameOfSlice,

    async create(name, limits) {
      if (!fitsSlice(name)) throw new KubeletError("UNSAFE_PATH", `${JSON.stringify(name.at(-1))} cannot name a slice`);
      const slice = sliceOf(name);
      const properties = [...accountingProperties(version), ...limitProperties(limits, version)];
      const isNew = await manager.startTransient(slice, [
        ["Description", { signature: "s", value: `Kubernetes cgroup ${cgroupfs.pathOf(name)}` }],
        // Or a shutdown of the machine would stop the pods before the agent can.
        ["DefaultDependencies", { signature: "b", value: false }],
        ...properties,
      ]);
      if (!isNew) {
        await manager.setProperties(slice, properties);
        await manager.start(slice);
      }
      await cgroupfs.create(foldersOf(name), asSystemdKeeps(limits));
    },

    async update(name, limits) {
      await manager.setProperties(sliceOf(name), limitProperties(limits, version));
      await cgroupfs.update(foldersOf(name), asSystemdKeeps(limits));
    },

    identity: (name) => cgroupfs.identity(foldersOf(name)),
    read: (name) => cgroupfs.read(foldersOf(name)),
    fingerprint: (name, limits) => cgroupfs.fingerprint(foldersOf(name), limits),
    memoryInUse: (name) => cgroupfs.memoryInUse(foldersOf(name)),
    children: async (name) => slicesAmong(await cgroupfs.children(foldersOf(name))),
    processes: (name) => cgroupfs.processes(foldersOf(name)),

    async destroy(name) {
      if (!fitsSlice(name)) return true;
      // systemd would give them a minute and a half to end, or leave them be.
      if ((await cgroupfs.processes(foldersOf(name))).length > 0) return false;
      await manager.stop(sliceOf(name));
      return cgroupfs.destroy(foldersOf(name));
    },
  };
}
