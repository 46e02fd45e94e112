import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { daemon } from "@kubelet-ts/dev/cluster";

const MS_PER_TICK = 10;
const SETTLE_MS = 20_000;
const QUARTER_MS = 15_000;

interface Process {
  readonly pid: number;
  readonly name: string;
  readonly parent: number;
  /** With that of the children that have ended. */
  readonly cpuMs: number;
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Empty if the process has ended. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function listProcesses(): Process[] {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  return pids.flatMap((pid) => {
    const [, name, rest = ""] = /\((.*)\) (.*)/.exec(readProc(pid, "stat")) ?? [];
    const fields = rest.split(" ").map(Number);
    return name ? { pid, name, parent: fields[1] ?? 0, cpuMs: sum(fields.slice(11, 15)) * MS_PER_TICK } : [];
  });
}

/** The agent and all its helpers. */
function agentProcesses(): Process[] {
  const kubelet = daemon("kubelet");
  if (!kubelet.isRunning()) return [];
  const [all, pid] = [listProcesses(), kubelet.pid()];
  const family = all.filter((each) => each.pid === pid);
  for (const member of family) family.push(...all.filter(({ parent }) => parent === member.pid));
  return family;
}

export function agentCpuMs(): number {
  return sum(agentProcesses().map(({ cpuMs }) => cpuMs));
}

/** containerd and its shims. */
function runtimeCpuMs(): number {
  return sum(listProcesses().map(({ name, cpuMs }) => (name.startsWith("containerd") ? cpuMs : 0)));
}

function agentPssMib(): number {
  return (
    sum(agentProcesses().map(({ pid }) => Number(/^Pss: +(\d+)/m.exec(readProc(pid, "smaps_rollup"))?.[1] ?? 0))) / 1024
  );
}

export interface Footprint {
  readonly millicores: number;
  readonly runtimeMillicores: number;
  readonly pssMib: number;
}

/** CPU is the mean of a minute, with `load` at the start of each quarter, and memory is read at its end. */
export async function footprint(load?: () => Promise<void>): Promise<Footprint> {
  await sleep(SETTLE_MS);
  const [startMs, agentMs, runtimeMs] = [performance.now(), agentCpuMs(), runtimeCpuMs()];
  for (let quarter = 0; quarter < 4; quarter++) await Promise.all([load?.(), sleep(QUARTER_MS)]);
  const seconds = (performance.now() - startMs) / 1000;
  return {
    millicores: (agentCpuMs() - agentMs) / seconds,
    runtimeMillicores: (runtimeCpuMs() - runtimeMs) / seconds,
    pssMib: agentPssMib(),
  };
}
