import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { onAbort } from "@kubelet-ts/base";
import { DEFAULT_MAX_OUTPUT_BYTES, tooLarge } from "../bytes.ts";
import { errnoError } from "../errno.ts";
import type { Processes, RunOptions, RunResult } from "../host.ts";
import { ignoring } from "./file-info.ts";
import { callLibc } from "./libc.ts";

const RLIMIT_NOFILE = 7;

function sendKill(pidOrGroup: number): void {
  try {
    process.kill(pidOrGroup, "SIGKILL");
  } catch (error) {
    ignoring("ESRCH")(error);
  }
}

function collect(stream: Readable, maxBytes: number, onOverflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let length = 0;
  stream.on("data", (chunk: Buffer) => {
    length += chunk.length;
    if (length > maxBytes) onOverflow();
    else chunks.push(chunk);
  });
  return () => Buffer.concat(chunks).toString();
}

function run(command: string, args: readonly string[], options: RunOptions, signal: AbortSignal): Promise<RunResult> {
  const { stdin, env, maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES } = options;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    // In a process group of its own, so that its children can be killed with it.
    const child = spawn(command, args, { env: { ...process.env, ...env }, detached: true });
    child.on("error", reject);
    const { pid } = child;
    if (pid === undefined) return;
    // A process that is stuck on a dead mount outlives SIGKILL, so nothing waits for it.
    const abandon = (reason: unknown): void => {
      reject(reason);
      detach();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      child.unref();
      try {
        sendKill(-pid);
      } catch {
        // It changed its user, and is out of our reach.
      }
    };
    const detach = onAbort(signal, () => abandon(signal.reason));
    const overflow = (): void => abandon(tooLarge(`the output of ${command}`, maxOutputBytes));
    const stdout = collect(child.stdout, maxOutputBytes, overflow);
    const stderr = collect(child.stderr, maxOutputBytes, overflow);
    // A command is free to leave its input unread.
    child.stdin.on("error", () => {}).end(stdin);
    child.on("close", (code, signalName) => {
      detach();
      const exitCode = signalName ? 128 + constants.signals[signalName] : (code ?? 0);
      resolve({ exitCode, stdout: stdout(), stderr: stderr() });
    });
  });
}

export const systemProcesses: Processes = {
  run,
  kill(pid) {
    // A cgroup lists a process of another PID namespace as 0, which the kernel would take for our own group.
    if (!Number.isInteger(pid) || pid <= 1) throw errnoError("EINVAL", "kill", String(pid));
    sendKill(pid);
  },
  setOwnOomScoreAdjust: (score) => writeFile("/proc/self/oom_score_adj", String(score)),
  setOwnOpenFilesLimit: (limit) => callLibc("setrlimit", `${limit} open files`, RLIMIT_NOFILE, [limit, limit]),
};
