import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { accessSync, closeSync, constants, openSync, readFileSync } from "node:fs";
import { constants as os } from "node:os";
import { delimiter, join } from "node:path";
import { codeOf, Failure } from "./failure.ts";

export type Argv = readonly [string, ...string[]];

export interface RunOptions {
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: NodeJS.ProcessEnv;
}

export interface Outcome {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

function exitCodeOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    child.once("error", (cause) => reject(new Failure(`cannot run ${child.spawnfile}: ${cause.message}`, { cause })));
    child.once("close", (code, signal) => resolve(signal ? 128 + os.signals[signal] : (code ?? 1)));
  });
}

/** Runs a program to its end and collects what it printed, however it exits. */
export async function capture([program, ...args]: Argv, { cwd, env }: RunOptions = {}): Promise<Outcome> {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  let stdout = "";
  let stderr = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
  return { exitCode: await exitCodeOf(child), stdout, stderr };
}

/** Returns a program's standard output. If it fails, the error quotes the end of all that it printed. */
export async function run(argv: Argv, options?: RunOptions): Promise<string> {
  const { exitCode, stdout, stderr } = await capture(argv, options);
  if (exitCode !== 0) throw new Failure(`${argv.join(" ")} exited with ${exitCode}:\n${tail(stdout + stderr, 40)}`);
  return stdout;
}

/** Runs a program on this process's terminal, and returns its exit code. */
export function runAttached([program, ...args]: Argv, { cwd, env }: RunOptions = {}): Promise<number> {
  return exitCodeOf(spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: "inherit" }));
}

/** Starts a program that outlives this one and prints to a file. Undefined if it has ended already. */
export async function startDetached(
  [program, ...args]: Argv,
  logPath: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<ProcessId | undefined> {
  const output = openSync(logPath, "a");
  const child = spawn(program, args, { cwd: "/", env, detached: true, stdio: ["ignore", output, output] });
  closeSync(output);
  await once(child, "spawn").catch((cause: Error) => {
    throw new Failure(`cannot start ${program}: ${cause.message}`, { cause });
  });
  child.unref();
  return identify(child.pid ?? 0);
}

/** Text that a shell reads back as exactly these words. */
export function shellWords(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(" ");
}

export function tail(text: string, lines: number): string {
  return text.trimEnd().split("\n").slice(-lines).join("\n");
}

export function findProgram(name: string): string | undefined {
  const candidates = (process.env["PATH"] ?? "").split(delimiter).map((folder) => join(folder, name));
  return candidates.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

export function prependToPath(...folders: string[]): void {
  process.env["PATH"] = [...folders, process.env["PATH"]].join(delimiter);
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** One process, which a later holder of the same PID is never taken for. */
export interface ProcessId {
  readonly pid: number;
  readonly startTicks: string;
}

/** Undefined once the process has ended, whether or not its parent has noticed. */
export function identify(pid: number): ProcessId | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, threads, startTicks = ""] = [fields[0], fields[17], fields[19]];
    // A dying process shows as a zombie while its other threads still hold its sockets.
    return state === "Z" && threads === "1" ? undefined : { pid, startTicks };
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ESRCH") return undefined;
    throw error;
  }
}

export function isAlive(id: ProcessId | undefined): id is ProcessId {
  return id !== undefined && identify(id.pid)?.startTicks === id.startTicks;
}

/** Signals a process that may just have ended. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (codeOf(error) !== "ESRCH") throw error;
  }
}

/** Until the returned function is called, a signal that would end this process runs `cleanUp` first. */
export function onInterrupt(cleanUp: () => void): () => void {
  const interrupt = (signal: NodeJS.Signals): never => {
    cleanUp();
    process.exit(128 + os.signals[signal]);
  };
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const signal of signals) process.on(signal, interrupt);
  return () => signals.forEach((signal) => process.off(signal, interrupt));
}
