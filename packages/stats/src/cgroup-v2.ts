import { workingSet, type CgroupVersion } from "./cgroup-version.ts";
import { bigintIn, divided, fieldOf, limitIn, numberIn, parseIoStat, valueOf } from "./kernel-formats.ts";

/** Maps weights, from 1 to 10,000, onto v1's shares, from 2 to 262,144. */
function sharesOf(weight: number | undefined): number | undefined {
  return weight && 2 + Math.floor(((weight - 1) * 262_142) / 9999);
}

export const CGROUP_V2: CgroupVersion = {
  hierarchyOf: () => "",

  settingFiles: new Set(["cpu.weight", "cpu.max", "memory.max", "memory.swap.max", "memory.min", "pids.max"]),

  cpuNs: {
    files: ["cpu.stat"],
    parse([stat]) {
      const micros = bigintIn(valueOf(stat, "usage_usec"));
      return micros === undefined ? undefined : micros * 1000n;
    },
  },

  memory: {
    files: ["memory.current", "memory.stat", "memory.max", "memory.swap.current", "memory.swap.max"],
    parse([current, stat, limit, swap, swapLimit]) {
      const [rssBytes, cacheBytes] = [fieldOf(stat, "anon"), fieldOf(stat, "file")];
      if (rssBytes === undefined || cacheBytes === undefined) return undefined;
      // The root has no `memory.current`. This sum is what v1 gives for it.
      const usageBytes = numberIn(current) ?? rssBytes + cacheBytes;
      const inactiveFileBytes = fieldOf(stat, "inactive_file");
      return {
        usageBytes,
        workingSetBytes: workingSet(usageBytes, inactiveFileBytes),
        limitBytes: limitIn(limit),
        rssBytes,
        cacheBytes,
        mappedBytes: fieldOf(stat, "file_mapped"),
        activeFileBytes: fieldOf(stat, "active_file"),
        inactiveFileBytes,
        pageFaults: fieldOf(stat, "pgfault"),
        majorPageFaults: fieldOf(stat, "pgmajfault"),
        swapBytes: numberIn(swap),
        swapLimitBytes: limitIn(swapLimit),
        statedSwapLimitBytes: limitIn(swapLimit),
      };
    },
  },

  ioBytes: { files: ["io.stat"], parse: ([io]) => (io === undefined ? undefined : parseIoStat(io)) },

  details: {
    files: [
      "cpu.stat",
      "cpu.weight",
      "cpu.max",
      "memory.events",
      "memory.peak",
      "memory.stat",
      "memory.min",
      "pids.current",
      "pids.max",
      "io.stat",
    ],
    parse([cpu, weight, bandwidth, events, peak, memory, reserved, threads, maxThreads, io]) {
      if (cpu === undefined) return undefined;
      const [quota, period] = bandwidth?.split(" ") ?? [];
      return {
        userSeconds: divided(fieldOf(cpu, "user_usec"), 1e6),
        systemSeconds: divided(fieldOf(cpu, "system_usec"), 1e6),
        shares: sharesOf(numberIn(weight)),
        periodMicros: numberIn(period),
        quotaMicros: numberIn(quota),
        periods: fieldOf(cpu, "nr_periods"),
        throttledPeriods: fieldOf(cpu, "nr_throttled"),
        throttledSeconds: divided(fieldOf(cpu, "throttled_usec"), 1e6),
        memoryLimitHits: fieldOf(events, "max"),
        peakMemoryBytes: numberIn(peak),
        kernelMemoryBytes: fieldOf(memory, "kernel"),
        reservedMemoryBytes: limitIn(reserved),
        oomKills: fieldOf(events, "oom_kill"),
        threads: numberIn(threads),
        maxThreads: numberIn(maxThreads),
        io: parseIoStat(io),
      };
    },
  },
};
