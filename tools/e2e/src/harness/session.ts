import { spawn } from "node:child_process";
import { once } from "node:events";
import { until, type Argv } from "@kubelet-ts/dev/cluster";

/** A program that a scenario talks to while it runs. */
export interface Session {
  type(input: string): void;
  /** Its standard output so far, one character for each byte. */
  output(): string;
  /** Waits until its output matches. */
  shows(pattern: RegExp): Promise<RegExpExecArray>;
  /** Closes its input and gives its exit code. */
  finish(lastInput?: string): Promise<number | null>;
  readonly exitCode: Promise<number | null>;
  stop(): void;
}

/** A program that a failed scenario leaves behind ends with the pod that it talks to, or after this long. */
const LONGEST_SESSION_MS = 360_000;

export function startSession([program, ...args]: Argv, env: NodeJS.ProcessEnv = {}): Session {
  const child = spawn(program, args, { env: { ...process.env, ...env }, timeout: LONGEST_SESSION_MS });
  let [output, errors] = ["", ""];
  child.stdout.setEncoding("latin1").on("data", (text: string) => (output += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (errors += text));
  // Its exit code tells of a program that ended before it had read everything.
  child.stdin.on("error", () => {});
  const exitCode = once(child, "close").then(() => child.exitCode);
  return {
    type: (input) => void child.stdin.write(input),
    output: () => output,
    shows: (pattern) =>
      until(`${program} to print ${pattern}`, () => pattern.exec(output), { intervalMs: 50 }).catch(
        (cause: unknown) => {
          throw new Error(`${program} did not print ${pattern}, but: ${output.slice(-500)}\n${errors}`, { cause });
        },
      ),
    finish(lastInput) {
      child.stdin.end(lastInput);
      return exitCode;
    },
    exitCode,
    stop: () => void child.kill(),
  };
}
