import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { isAlive, sendSignal, startDetached, tail, type Argv, type ProcessId } from "../processes.ts";
import { until } from "../until.ts";
import { writeConfig } from "./files.ts";
import { currentCluster, folderOf } from "./record.ts";
import { startUnit } from "./systemd.ts";

/** A long-running program of the cluster. Any process inside the cluster can control it. */
export interface Daemon {
  /** With no argument, starts it as it was last started. Does nothing if it is running. */
  start(argv?: Argv): Promise<void>;
  /** Returns once it has ended. */
  stop(signal?: NodeJS.Signals): Promise<void>;
  freeze(): void;
  thaw(): void;
  isRunning(): boolean;
  /** Throws if it is not running. */
  pid(): number;
  /** All that it has printed, over all its starts. */
  log(): string;
  /** Waits until `look` gives a value. Fails with the end of the log, and at once if the daemon exits. */
  waitFor(what: string, look: () => unknown): Promise<void>;
}

interface LastStart {
  readonly argv: Argv;
  readonly id?: ProcessId;
}

export function daemon(name: string): Daemon {
  const cluster = currentCluster();
  const logPath = join(folderOf(cluster.name), "log", `${name}.log`);
  const startPath = `/run/daemons/${name}.json`;
  const lastStart = (): LastStart | undefined =>
    existsSync(startPath) ? (JSON.parse(readFileSync(startPath, "utf8")) as LastStart) : undefined;
  const isRunning = (): boolean => isAlive(lastStart()?.id);
  const log = (): string => (existsSync(logPath) ? readFileSync(logPath, "utf8") : "");

  function signal(which: NodeJS.Signals): void {
    const id = lastStart()?.id;
    if (isAlive(id)) sendSignal(id.pid, which);
  }

  function pid(): number {
    const id = lastStart()?.id;
    if (isAlive(id)) return id.pid;
    throw new Failure(`${name} is not running`);
  }

  async function start(argv = lastStart()?.argv): Promise<void> {
    if (isRunning()) return;
    if (!argv) throw new Failure(`${name} has never been started`);
    // A daemon gets no more of the caller's environment than a service manager would give it.
    const env = { PATH: process.env["PATH"], HOME: "/run" };
    const id = await (cluster.cgroupDriver === "systemd"
      ? startUnit(name, argv, logPath)
      : startDetached(argv, logPath, env));
    writeConfig(startPath, { argv, id } satisfies LastStart);
  }

  async function stop(how: NodeJS.Signals = "SIGKILL"): Promise<void> {
    signal(how);
    signal("SIGCONT");
    await until(`${name} to end`, () => !isRunning(), { intervalMs: 20 });
  }

  async function waitFor(what: string, look: () => unknown): Promise<void> {
    const problem = await until(what, () => !isRunning() || look(), { timeoutMs: 180_000 }).then(
      () => (isRunning() ? undefined : `${name} has exited`),
      (error: Error) => error.message,
    );
    if (problem) throw new Failure(`${problem}. The end of ${logPath}:\n${tail(log(), 20)}`);
  }

  return { start, stop, freeze: () => signal("SIGSTOP"), thaw: () => signal("SIGCONT"), isRunning, pid, log, waitFor };
}

export function flags(values: Readonly<Record<string, string | number | boolean>>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}
