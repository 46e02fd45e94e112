import { codeOf } from "@kubelet-ts/base";
import { CGROUP_V1 } from "./cgroup-v1.ts";
import { CGROUP_V2 } from "./cgroup-v2.ts";
import type { CgroupVersion, Reading } from "./cgroup-version.ts";
import { parsePressure, type Text } from "./kernel-formats.ts";
import type { KnownSettings } from "./known-settings.ts";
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
  /** Settings are taken from here, and put here once read. Without it they are read each time. */
  readonly settings?: KnownSettings;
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

  /** For each cgroup, the text of each file. */
  async function readBatch(
    names: readonly string[],
    roots: readonly Text[],
    batch: readonly InCgroup[],
  ): Promise<Text[][]> {
    const paths: string[] = [];
    const places = batch.map(({ cgroup, settings }) =>
      names.map((name, index) =>
        roots[index] === undefined || settings?.has(name)
          ? undefined
          : paths.push(`${roots[index]}${cgroup}/${name}`) - 1,
      ),
    );
    const texts = await files.readKernelFiles(paths);
    return batch.map(({ settings }, row) =>
      names.map((name, index) => {
        const place = places[row]?.[index];
        if (place === undefined) return settings?.get(name);
        if (version.settingFiles.has(name)) settings?.set(name, texts[place]);
        return texts[place];
      }),
    );
  }

  return {
    version,
    async read<Key extends InCgroup, Value>(reading: Reading<Value>, keys: readonly Key[]) {
      const roots = reading.files.map(rootOf);
      const placed = keys.filter(({ cgroup }) => cgroup !== undefined);
      const values = new Map<Key, Timed<Value>>();
      for (let first = 0; first < placed.length; first += CGROUPS_PER_BATCH) {
        const batch = placed.slice(first, first + CGROUPS_PER_BATCH);
        const texts = await readBatch(reading.files, roots, batch);
        const atMs = clock.nowMs();
        for (const [index, key] of batch.entries()) {
          const value = reading.parse(texts[index] ?? []);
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
