import { codeOf } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";
import { familyText, sampleLine } from "./registry.ts";

export interface ProcessMetrics {
  /** Every `process_*` family. */
  all(): Promise<string>;
  startTime(): Promise<string>;
}

/** `USER_HZ`, on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;
/** Counted from 1, as in proc_pid_stat(5). */
const STAT = { userTicks: 14, systemTicks: 15, startTicks: 22, virtualBytes: 23, residentPages: 24 };

function family(name: string, help: string, value: number): string {
  const type = name.endsWith("_total") ? "counter" : "gauge";
  return Number.isNaN(value) ? "" : familyText(name, type, help, sampleLine(name, [], value));
}

function statField(stat: string, field: keyof typeof STAT): number {
  // The second field is the program's name, which can hold spaces and brackets.
  return Number(stat.slice(stat.lastIndexOf(") ") + 2).split(" ")[STAT[field] - 3]);
}

function softLimit(limits: string, name: string): number {
  const limit = new RegExp(`^Max ${name} +(\\w+)`, "m").exec(limits)?.[1];
  return limit === "unlimited" ? 2 ** 64 : Number(limit);
}

function ipCounter(netstat: string, name: string): number {
  const [names, values] = (netstat.match(/^IpExt:.*/gm) ?? []).map((line) => line.split(" "));
  return Number(values?.[names?.indexOf(name) ?? -1]);
}

/** A sandboxed kernel lacks some of these files, and the families that rest on them are then left out. */
function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
  return undefined;
}

export function createProcessMetrics({ files, machine }: Pick<Host, "files" | "machine">): ProcessMetrics {
  const read = async (path: string): Promise<string> => (await files.readText(path).catch(unlessMissing)) ?? "";
  let startTimeText = "";

  /** Read once: the boot time moves when the clock is set, which would look like a restart. */
  async function startTime(): Promise<string> {
    if (startTimeText) return startTimeText;
    const [system, own] = await Promise.all([read("/proc/stat"), read("/proc/self/stat")]);
    const seconds = Number(/^btime (\d+)/m.exec(system)?.[1]) + statField(own, "startTicks") / TICKS_PER_SECOND;
    return (startTimeText = family("process_start_time_seconds", "Unix time at which the agent started.", seconds));
  }

  async function all(): Promise<string> {
    const descriptors = await files.list("/proc/self/fd").catch(unlessMissing);
    const [stat, limits, netstat] = await Promise.all([
      read("/proc/self/stat"),
      read("/proc/self/limits"),
      read("/proc/self/net/netstat"),
    ]);
    const cpuTicks = statField(stat, "userTicks") + statField(stat, "systemTicks");
    return [
      family("process_cpu_seconds_total", "Processor time that the agent has used.", cpuTicks / TICKS_PER_SECOND),
      family("process_open_fds", "Files that the agent has open.", descriptors?.length ?? NaN),
      family("process_max_fds", "Files that the agent may have open.", softLimit(limits, "open files")),
      family(
        "process_resident_memory_bytes",
        "The agent's memory that is in RAM.",
        statField(stat, "residentPages") * machine.pageSize,
      ),
      family("process_virtual_memory_bytes", "Size of the agent's address space.", statField(stat, "virtualBytes")),
      family(
        "process_virtual_memory_max_bytes",
        "Limit on the agent's address space.",
        softLimit(limits, "address space"),
      ),
      family(
        "process_network_receive_bytes_total",
        "IP traffic into the agent's network namespace.",
        ipCounter(netstat, "InOctets"),
      ),
      family(
        "process_network_transmit_bytes_total",
        "IP traffic out of the agent's network namespace.",
        ipCounter(netstat, "OutOctets"),
      ),
      await startTime(),
    ].join("");
  }

  return { all, startTime };
}
