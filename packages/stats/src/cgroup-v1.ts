import { workingSet, type CgroupVersion } from "./cgroup-version.ts";
import { bigintIn, divided, fieldOf, limitIn, numberIn, parseBlkio } from "./kernel-formats.ts";

/** `USER_HZ`, the unit of `cpuacct.stat`. */
const TICKS_PER_SECOND = 100;

export const CGROUP_V1: CgroupVersion = {
  hierarchyOf(file) {
    // Only v2 tracks pressure, but most v1 machines have it mounted alongside, with the same tree.
    if (file.endsWith(".pressure")) return "unified";
    return file === "cgroup.procs" ? "memory" : file.slice(0, file.indexOf("."));
  },

  settingFiles: new Set([
    "cpu.shares",
    "cpu.cfs_period_us",
    "cpu.cfs_quota_us",
    "memory.limit_in_bytes",
    "memory.memsw.limit_in_bytes",
    "memory.soft_limit_in_bytes",
    "pids.max",
  ]),

  cpuNs: { files: ["cpuacct.usage"], parse: ([usage]) => bigintIn(usage) },

  memory: {
    files: ["memory.usage_in_bytes", "memory.stat", "memory.limit_in_bytes", "memory.memsw.limit_in_bytes"],
    parse([usage, stat, limit, limitWithSwap]) {
      const usageBytes = numberIn(usage);
      if (usageBytes === undefined || stat === undefined) return undefined;
      const [limitBytes, statedSwapLimitBytes] = [limitIn(limit), limitIn(limitWithSwap)];
      const inactiveFileBytes = fieldOf(stat, "total_inactive_file");
      return {
        usageBytes,
        workingSetBytes: workingSet(usageBytes, inactiveFileBytes),
        limitBytes,
        rssBytes: fieldOf(stat, "total_rss"),
        cacheBytes: fieldOf(stat, "total_cache"),
        mappedBytes: fieldOf(stat, "total_mapped_file"),
        activeFileBytes: fieldOf(stat, "total_active_file"),
        inactiveFileBytes,
        pageFaults: fieldOf(stat, "total_pgfault"),
        majorPageFaults: fieldOf(stat, "total_pgmajfault"),
        ownPageFaults: fieldOf(stat, "pgfault"),
        ownMajorPageFaults: fieldOf(stat, "pgmajfault"),
        swapBytes: fieldOf(stat, "total_swap"),
        swapLimitBytes: statedSwapLimitBytes && limitBytes && Math.max(0, statedSwapLimitBytes - limitBytes),
        statedSwapLimitBytes,
      };
    },
  },

  ioBytes: {
    files: ["blkio.throttle.io_service_bytes_recursive"],
    parse: ([bytes]) => (bytes === undefined ? undefined : parseBlkio(bytes, undefined)),
  },

  details: {
    files: [
      "cpuacct.stat",
      "cpu.stat",
      "cpu.shares",
      "cpu.cfs_period_us",
      "cpu.cfs_quota_us",
      "memory.failcnt",
      "memory.max_usage_in_bytes",
      "memory.kmem.usage_in_bytes",
      "memory.soft_limit_in_bytes",
      "memory.oom_control",
      "pids.current",
      "pids.max",
      "blkio.throttle.io_service_bytes_recursive",
      "blkio.throttle.io_serviced_recursive",
    ],
    parse([times, cfs, shares, period, quota, hits, peak, kernel, soft, oom, threads, maxThreads, ioBytes, ioCounts]) {
      if (times === undefined) return undefined;
      return {
        userSeconds: divided(fieldOf(times, "user"), TICKS_PER_SECOND),
        systemSeconds: divided(fieldOf(times, "system"), TICKS_PER_SECOND),
        shares: numberIn(shares),
        periodMicros: numberIn(period),
        quotaMicros: numberIn(quota),
        periods: fieldOf(cfs, "nr_periods"),
        throttledPeriods: fieldOf(cfs, "nr_throttled"),
        throttledSeconds: divided(fieldOf(cfs, "throttled_time"), 1e9),
        memoryLimitHits: numberIn(hits),
        peakMemoryBytes: numberIn(peak),
        kernelMemoryBytes: numberIn(kernel),
        reservedMemoryBytes: limitIn(soft),
        oomKills: fieldOf(oom, "oom_kill"),
        threads: numberIn(threads),
        maxThreads: numberIn(maxThreads),
        io: parseBlkio(ioBytes, ioCounts),
      };
    },
  },
};
