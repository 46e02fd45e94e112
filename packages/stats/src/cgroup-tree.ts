import { codeOf } from "@kubelet-ts/base";
import { CGROUP_V1 } from "./cgroup-v1.ts";
import { CGROUP_V2 } from "./cgroup-v2.ts";
import type { CgroupVersion, Reading } from "./cgroup-version.ts";
import { parsePressure } from "./kernel-formats.ts";
import type { Context } from "./options.ts";
import type { Pressures, Timed, Usage } from "./readings.ts";

const MOUNT_POINT = "/sys/fs/cgroup";
/** Few enough that one timestamp is true of them all. */
const CGROUPS_PER_BATCH = 16;

export const PRESSURES: Reading<Pressures> = {
  files: ["cpu.pressure", "memory.pressure", "io.pressure"],
  parse: ([cpu, memory, io]) => ({ cpu: parsePressure(cpu), memory: parsePressure(memory), io: parsePressure(io) }),
};

/** Those of the cgroup itself, not of the ones below. A process outside our PID namespace shows as 0. */
export const PIDS: Reading<string[]> = {
  files: ["cgroup.procs"],
  parse: ([text]) => text?.split("\n").filter((pid) => pid !== "" && pid !== "0"),
};

export function usageReading({ cpuNs, memory }: CgroupVersion): Reading<Usage> {
  return {
    files: [...cpuNs.files, ...memory.files],
    parse(texts) {
      const usage = { cpuNs: cpuNs.parse(texts), memory: memory.parse(texts.slice(cpuNs.files.length)) };
      return usage.cpuNs === undefined && !usage.memory ? undefined : usage;
    },
  };
}

export interface InCgroup {
  readonly cgroup?: string;
}

export interface CgroupTree {
  readonly version: CgroupVersion;
  /** Leaves out whatever has no cgroup, or has lost it. */
  read<Key extends InCgroup, Value>(reading: Reading<Value>, keys: readonly Key[]): Promise<Map<Key, Timed<Value>>>;
  childrenOf(cgroup: string): Promise<string[]>;
  createdAtMs(cgroup: string): Promise<number | undefined>;
}

export async function openCgroupTree({ host: { files }, clock }: Context): Promise<CgroupTree> {
  const top = new Set((await files.list(MOUNT_POINT)).map(({ name }) => name));
  const version = top.has("cgroup.controllers") ? CGROUP_V2 : CGROUP_V1;

  function rootOf(file: string): string | undefined {
    const hierarchy = version.hierarchyOf(file);
    if (hierarchy === "") return MOUNT_POINT;
    return top.has(hierarchy) ? `${MOUNT_POINT}/${hierarchy}` : undefined;
  }

  const folderOf = (cgroup: string): string => `${rootOf("cgroup.procs") ?? MOUNT_POINT}${cgroup}`;

  return {
    version,
    async read<Key extends InCgroup, Value>(reading: Reading<Value>, keys: readonly Key[]) {
      const wanted = reading.files.map((file) => ({ file, root: rootOf(file) }));
      const mounted = wanted.filter(({ root }) => root !== undefined);
      const placed = keys.filter(({ cgroup }) => cgroup !== undefined);
      const values = new Map<Key, Timed<Value>>();
      for (let first = 0; first < placed.length; first += CGROUPS_PER_BATCH) {
        const batch = placed.slice(first, first + CGROUPS_PER_BATCH);
        const paths = batch.flatMap(({ cgroup }) => mounted.map(({ root, file }) => `${root}${cgroup}/${file}`));
        const texts = await files.readKernelFiles(paths);
        const atMs = clock.nowMs();
        let next = 0;
        for (const key of batch) {
          const value = reading.parse(wanted.map(({ root }) => root && texts[next++]));
          if (value !== undefined) values.set(key, { value, atMs });
        }
      }
      return values;
    },
    async childrenOf(cgroup) {
      try {
        return (await files.list(folderOf(cgroup))).filter(({ kind }) => kind === "directory").map(({ name }) => name);
      } catch (error) {
        if (codeOf(error) === "ENOENT") return [];
        throw error;
      }
    },
    createdAtMs: async (cgroup) => (await files.stat(folderOf(cgroup)))?.mtimeMs,
  };
}
