import type { Row } from "./cadvisor-rows.ts";
import { counter, gauge, labelText, secondsOf, type Family } from "./exposition.ts";
import { divided } from "./kernel-formats.ts";
import type { Details, InterfaceUsage, MemoryUsage } from "./readings.ts";

type Collect = Family<Row>["collect"];

const memory =
  (field: keyof MemoryUsage): Collect =>
  ({ labels, usage }, add) =>
    add(labels, usage.value.memory?.[field], usage.atMs);

const detail =
  (field: Exclude<keyof Details, "io">): Collect =>
  ({ labels, details }, add) =>
    add(labels, details?.value[field], details?.atMs);

/** The scheduler counts periods only under a quota. */
const throttling =
  (field: Exclude<keyof Details, "io">): Collect =>
  ({ labels, details }, add) =>
    add(labels, details?.value.quotaMicros && details.value[field], details?.atMs);

/** A setting has no timestamp. */
const setting =
  (pick: (row: Row) => number | undefined): Collect =>
  (row, add) =>
    add(row.labels, pick(row));

const network =
  (field: Exclude<keyof InterfaceUsage, "name">): Collect =>
  ({ labels, interfaces }, add) => {
    for (const each of interfaces?.value ?? []) {
      add(`${labels},${labelText({ interface: each.name })}`, each[field], interfaces?.atMs);
    }
  };

const pageFaults: Collect = ({ labels, usage: { value, atMs } }, add) => {
  const {
    pageFaults: all,
    majorPageFaults: major,
    ownPageFaults = all,
    ownMajorPageFaults = major,
  } = value.memory ?? {};
  add(`${labels},failure_type="pgfault",scope="container"`, ownPageFaults, atMs);
  add(`${labels},failure_type="pgfault",scope="hierarchy"`, all, atMs);
  add(`${labels},failure_type="pgmajfault",scope="container"`, ownMajorPageFaults, atMs);
  add(`${labels},failure_type="pgmajfault",scope="hierarchy"`, major, atMs);
};

function pressureFamilies(resource: "cpu" | "memory" | "io"): Family<Row>[] {
  const stalled =
    (who: "full" | "some"): Collect =>
    ({ labels, pressures }, add) =>
      add(labels, divided(pressures?.value[resource]?.[who].total, 1e6), pressures?.atMs);
  const prefix = `container_pressure_${resource}`;
  return [
    counter(`${prefix}_stalled_seconds_total`, `Time in which all tasks waited for ${resource}.`, stalled("full")),
    counter(`${prefix}_waiting_seconds_total`, `Time in which some task waited for ${resource}.`, stalled("some")),
  ];
}

// prettier-ignore
export const CGROUP_FAMILIES: readonly Family<Row>[] = [
  counter("container_cpu_usage_seconds_total", "CPU time used.", ({ labels, usage }, add) => add(`${labels},cpu="total"`, secondsOf(usage.value.cpuNs), usage.atMs)),
  counter("container_cpu_user_seconds_total", "CPU time used outside the kernel.", detail("userSeconds")),
  counter("container_cpu_system_seconds_total", "CPU time used in the kernel.", detail("systemSeconds")),
  counter("container_cpu_cfs_periods_total", "Periods of the CPU quota in which something ran.", throttling("periods")),
  counter("container_cpu_cfs_throttled_periods_total", "Periods in which the CPU quota ran out.", throttling("throttledPeriods")),
  counter("container_cpu_cfs_throttled_seconds_total", "Time spent held back by the CPU quota.", throttling("throttledSeconds")),

  gauge("container_memory_usage_bytes", "Memory in use, with all page cache.", memory("usageBytes")),
  gauge("container_memory_working_set_bytes", "Memory in use, less idle page cache.", memory("workingSetBytes")),
  gauge("container_memory_rss", "Bytes of anonymous memory.", memory("rssBytes")),
  gauge("container_memory_cache", "Bytes of page cache.", memory("cacheBytes")),
  gauge("container_memory_mapped_file", "Bytes of page cache that are mapped.", memory("mappedBytes")),
  gauge("container_memory_swap", "Bytes of swap in use.", memory("swapBytes")),
  gauge("container_memory_total_active_file_bytes", "Page cache that was used lately.", memory("activeFileBytes")),
  gauge("container_memory_total_inactive_file_bytes", "Page cache that is idle.", memory("inactiveFileBytes")),
  gauge("container_memory_kernel_usage", "Bytes of the kernel's own memory.", detail("kernelMemoryBytes")),
  gauge("container_memory_max_usage_bytes", "The most memory ever in use.", detail("peakMemoryBytes")),
  counter("container_memory_failcnt", "Times that memory use reached its limit.", detail("memoryLimitHits")),
  counter("container_memory_failures_total", "Page faults.", pageFaults),
  counter("container_oom_events_total", "Processes killed for lack of memory.", detail("oomKills")),

  counter("container_network_receive_bytes_total", "Bytes received.", network("rxBytes")),
  counter("container_network_receive_packets_total", "Packets received.", network("rxPackets")),
  counter("container_network_receive_errors_total", "Errors in receiving.", network("rxErrors")),
  counter("container_network_receive_packets_dropped_total", "Incoming packets dropped.", network("rxDropped")),
  counter("container_network_transmit_bytes_total", "Bytes sent.", network("txBytes")),
  counter("container_network_transmit_packets_total", "Packets sent.", network("txPackets")),
  counter("container_network_transmit_errors_total", "Errors in sending.", network("txErrors")),
  counter("container_network_transmit_packets_dropped_total", "Outgoing packets dropped.", network("txDropped")),

  ...pressureFamilies("cpu"),
  ...pressureFamilies("memory"),
  ...pressureFamilies("io"),

  gauge("container_processes", "Processes right in the cgroup.", ({ labels, pids }, add) => add(labels, pids?.value.length, pids?.atMs)),
  gauge("container_file_descriptors", "Descriptors that those processes hold.", ({ labels, descriptors, pids }, add) => add(labels, descriptors?.open, pids?.atMs)),
  gauge("container_sockets", "Sockets among those descriptors.", ({ labels, descriptors, pids }, add) => add(labels, descriptors?.sockets, pids?.atMs)),
  gauge("container_ulimits_soft", "Soft limits of the first process.", ({ labels, descriptors, pids }, add) => add(`${labels},ulimit="max_open_files"`, descriptors?.limit, pids?.atMs)),
  gauge("container_threads", "Threads.", detail("threads")),
  gauge("container_threads_max", "The limit on threads, or 0 for none.", ({ labels, details }, add) => add(labels, details && (details.value.maxThreads ?? 0), details?.atMs)),

  gauge("container_last_seen", "When the cgroup was last read, in seconds since the epoch.", ({ labels, usage }, add) => add(labels, Math.floor(usage.atMs / 1000), usage.atMs)),
  gauge("container_start_time_seconds", "When it started, since the epoch.", setting(({ startedAtMs }) => Math.floor(startedAtMs / 1000))),
  gauge("container_spec_cpu_period", "The period of the CPU quota, in microseconds.", setting(({ details }) => details?.value.periodMicros)),
  gauge("container_spec_cpu_quota", "CPU time allowed in each period, in microseconds.", setting(({ details }) => details?.value.quotaMicros)),
  gauge("container_spec_cpu_shares", "Relative claim on a busy CPU.", setting(({ details }) => details?.value.shares)),
  gauge("container_spec_memory_limit_bytes", "The limit on memory, or 0 for none.", setting(({ usage: { value } }) => value.memory && (value.memory.limitBytes ?? 0))),
  gauge("container_spec_memory_swap_limit_bytes", "The limit on swap, with memory on cgroup v1, or 0 for none.", setting(({ details, usage }) => details && (usage.value.memory?.statedSwapLimitBytes ?? 0))),
  gauge("container_spec_memory_reservation_limit_bytes", "Memory that is shielded from reclaim.", setting(({ details }) => details && (details.value.reservedMemoryBytes ?? 0))),
];
